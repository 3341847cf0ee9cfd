// One hold, from the press to its one clear result.
import { fill } from "../world/dom.js";
import { NO_ANSWER, act, request } from "../pda/api.js";
import { poll } from "../pda/link.js";
import { remember } from "../pda/memory.js";
import { showLoss, showNotice, showRefusal } from "../pda/notices.js";
import { barred } from "../pda/obstacles.js";
import { currentFix } from "../pda/position.js";
import { buzz } from "../pda/senses.js";
import { state, update } from "../pda/state.js";
import { cancelClaim, isOwnClaim, noteClaim } from "./claims.js";

const RETRY_MS = 2000;
const RENEW_MS = 500;
const MAP_LAG_MS = 2000;

/** @param {number} milliseconds */
const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/** Whether the map has had its chance to show a newer claim. @param {number} since */
const staysFree = (since) =>
  Date.now() - since > MAP_LAG_MS && (state.link === "live" || (state.heardAt ?? 0) > since);

export class Extraction {
  /** @type {"starting" | "holding" | "sending"} */
  phase = "starting";
  /** @type {{at: number, why: string} | null} */
  stopped = null;
  secondsLeft = 0;
  progress = 0;

  /** @param {import("../pda/types").Marker} marker @param {() => void} onChange */
  constructor(marker, onChange) {
    this.marker = marker;
    this.onChange = onChange;
  }

  /** @param {string} why */
  stop(why) {
    this.stopped ??= { at: performance.now(), why };
  }

  /** @param {import("../pda/types").Fix} fix */
  async run(fix) {
    const markerId = this.marker.id;
    const wasFree = this.marker.state !== "extracting" && !isOwnClaim(markerId);
    const mayBeOwn = this.marker.state !== "extracting" || isOwnClaim(markerId);
    // To the server, a second start is the old hold going on.
    if (!wasFree) await cancelClaim(markerId);
    if (mayBeOwn) noteClaim(markerId, "held");
    const renewing = setInterval(
      () => this.stopped || !isOwnClaim(markerId) || noteClaim(markerId, "held"),
      RENEW_MS,
    );
    const started = await act("artifacts/extract/start", { markerId, ...fix });
    const isRefused = !started.ok && started.code !== NO_ANSWER;
    if (!isRefused) noteClaim(markerId, "held");
    else noteClaim(markerId, wasFree || !mayBeOwn || started.code === "BEING_EXTRACTED" ? null : "dropped");
    const problem = started.ok
      ? await this.hold(Math.max(started.body.secondsLeft, state.game?.holdSeconds ?? 0), wasFree)
      : started.message;
    clearInterval(renewing);
    if (isRefused) return void poll();
    const finalFix = currentFix();
    if (problem || !finalFix) {
      showRefusal(problem ?? gettext("Your GPS dropped out. Find open sky and try again."));
      noteClaim(markerId, "dropped");
      // Not awaited: the button is free at once, and the next press waits for this.
      cancelClaim(markerId).then(poll);
    } else await this.finish({ markerId, ...finalFix });
  }

  /**
   * @param {number} seconds
   * @param {boolean} wasFree if not, the map may yet show an earlier claim ending
   * @returns {Promise<string | null>} why it ended early, if it did
   */
  async hold(seconds, wasFree) {
    this.phase = "holding";
    const endsAt = performance.now() + seconds * 1000;
    let [seenClaimed, freeSince] = [false, 0];
    while (seconds > 0) {
      // Asked first: a frozen page wakes up long after the end.
      if (this.stopped && this.stopped.at < endsAt) return this.stopped.why;
      if ((this.secondsLeft = (endsAt - performance.now()) / 1000) <= 0) break;
      const [now, bar] = [state.markers.get(this.marker.id), barred()];
      if (bar) return bar.text;
      if (!now) return gettext("This artifact is no longer there.");
      if (now.state === "extracting") [seenClaimed, freeSince] = [true, 0];
      else if (seenClaimed && (wasFree || staysFree((freeSince ||= Date.now()))))
        return gettext("Your hold was released.");
      this.progress = 1 - this.secondsLeft / seconds;
      this.onChange();
      await pause(40);
    }
    return null;
  }

  /**
   * Repeating this is safe: the winner gets the same answer and no second item.
   * @param {object} body with the fix taken when the hold ended
   */
  async finish(body) {
    [this.phase, this.progress] = ["sending", 1];
    this.onChange();
    remember("unsent hold", { marker: this.marker, body });
    let answer = await request("artifacts/extract/complete", body);
    while (!answer.ok && [NO_ANSWER, "TOO_EARLY", "RATE_LIMITED"].includes(answer.code)) {
      await pause(answer.code === "TOO_EARLY" ? 200 : RETRY_MS);
      answer = await request("artifacts/extract/complete", body);
    }
    remember("unsent hold", null);
    noteClaim(this.marker.id, answer.ok ? null : "dropped");
    if (answer.ok) {
      state.markers.delete(this.marker.id);
      update({ markers: state.markers });
      showNotice(fill(gettext("%(name)s is in your bag."), answer.body));
    } else showLoss(`${this.marker.name}: ${answer.message}`);
    poll();
    buzz([300]);
  }
}
