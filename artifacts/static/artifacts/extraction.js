// One hold, from the press to its one clear result.
import {
  NO_ANSWER,
  barred,
  buzz,
  currentFix,
  fill,
  outOfPlace,
  poll,
  remember,
  request,
  showLoss,
  showNotice,
  showRefusal,
  state,
} from "../pda/toolkit.js";
import { cancelClaim, isOwnClaim, noteClaim } from "./claims.js";
import { dropMarker, hasSpots, runsOnPhone, sendLater } from "./spots.js";

const RETRY_MS = 2000;
const RENEW_MS = 500;
const MAP_LAG_MS = 2000;
const PATIENCE_MS = 3000;
// As on the server, one stray fix at the end does not undo a hold.
const STANDS_IN_MS = 10_000;

/** @param {number} milliseconds */
const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/**
 * Where the phone can go on by itself, it does not wait long for a link that may be dead.
 * @param {Promise<import("../pda/toolkit.js").Answer>} answer
 * @returns {Promise<import("../pda/toolkit.js").Answer>}
 */
function impatiently(answer) {
  const silence = { ok: /** @type {const} */ (false), code: NO_ANSWER, message: gettext("No connection.") };
  return hasSpots() ? Promise.race([answer, pause(PATIENCE_MS).then(() => silence)]) : answer;
}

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
  /** The server may know nothing of this hold. */
  isOnPhone = false;
  hasHeld = false;
  /** @type {{fix: import("../pda/toolkit.js").Fix | null, at: number} | null} */
  lastInReach = null;

  /** @param {import("../pda/toolkit.js").Marker} marker @param {() => void} onChange */
  constructor(marker, onChange) {
    this.marker = marker;
    this.onChange = onChange;
  }

  /** @param {string} why */
  stop(why) {
    this.stopped ??= { at: performance.now(), why };
  }

  /** @param {import("../pda/toolkit.js").Fix} fix */
  async run(fix) {
    if (runsOnPhone()) return this.runOnPhone();
    const markerId = this.marker.id;
    const wasFree = this.marker.state !== "extracting" && !isOwnClaim(markerId);
    const mayBeOwn = this.marker.state !== "extracting" || isOwnClaim(markerId);
    // To the server, a second start is the old hold going on.
    if (!wasFree) await Promise.race([cancelClaim(markerId), ...(hasSpots() ? [pause(PATIENCE_MS)] : [])]);
    if (mayBeOwn) noteClaim(markerId, "held");
    const renewing = setInterval(
      () => this.stopped || !isOwnClaim(markerId) || noteClaim(markerId, "held"),
      RENEW_MS,
    );
    const started = await impatiently(request("artifacts/extract/start", { markerId, ...fix }));
    const isRefused = !started.ok && started.code !== NO_ANSWER;
    if (!isRefused) noteClaim(markerId, "held");
    else noteClaim(markerId, wasFree || !mayBeOwn || started.code === "BEING_EXTRACTED" ? null : "dropped");
    if (!started.ok && !isRefused && hasSpots())
      return this.runOnPhone().finally(() => clearInterval(renewing));
    if (!started.ok) showRefusal(started.message);
    const problem = started.ok
      ? await this.hold(Math.max(started.body.secondsLeft, state.game?.holdSeconds ?? 0), wasFree)
      : started.message;
    clearInterval(renewing);
    if (isRefused) return void poll();
    await this.conclude(problem);
  }

  async runOnPhone() {
    this.isOnPhone = true;
    const obstacle = barred() ?? outOfPlace(this.marker.spot ?? this.marker);
    await this.conclude(obstacle?.text ?? (await this.hold(state.game?.holdSeconds ?? 0, true)));
  }

  /** @param {string | null} problem */
  async conclude(problem) {
    const [markerId, finalFix] = [this.marker.id, currentFix()];
    if (problem || !finalFix) {
      showRefusal(problem ?? gettext("Your GPS dropped out. Find open sky and try again."));
      if (this.isOnPhone && !isOwnClaim(markerId)) return;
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
    [this.phase, this.hasHeld] = ["holding", true];
    const endsAt = performance.now() + seconds * 1000;
    let [seenClaimed, freeSince] = [false, 0];
    while (seconds > 0) {
      // Asked first: a frozen page wakes up long after the end.
      if (this.stopped && this.stopped.at < endsAt) return this.stopped.why;
      if ((this.secondsLeft = (endsAt - performance.now()) / 1000) <= 0) break;
      const [now, bar] = [state.markers.get(this.marker.id), barred()];
      if (bar) return bar.text;
      if (!now) return this.whyGone();
      if (now.spot && !outOfPlace(now.spot)) this.lastInReach = { fix: currentFix(), at: performance.now() };
      if (now.state === "extracting") [seenClaimed, freeSince] = [true, 0];
      else if (seenClaimed && !this.isOnPhone && (wasFree || staysFree((freeSince ||= Date.now()))))
        return gettext("Your hold was released.");
      this.progress = 1 - this.secondsLeft / seconds;
      this.onChange();
      await pause(40);
    }
    return null;
  }

  /** A late pickup may have beaten the hold, which a polling PDA learns only by asking. */
  async whyGone() {
    const gone = gettext("This artifact is no longer there.");
    if (!hasSpots() || !this.lastInReach) return gone;
    const body = { markerId: this.marker.id, ...this.lastInReach.fix };
    const answer = await impatiently(request("artifacts/extract/complete", body));
    return !answer.ok && answer.code === "NOT_AVAILABLE" ? answer.message : gone;
  }

  /** Hands the finished hold to the outbox. @param {object} body */
  finishLater(body) {
    const { marker, lastInReach } = this;
    // After a reload the hold was elsewhere and earlier, so only the server can judge its fix.
    const obstacle = this.hasHeld ? outOfPlace(marker.spot ?? marker) : null;
    const standIn =
      obstacle && lastInReach && performance.now() - lastInReach.at < STANDS_IN_MS ? lastInReach.fix : null;
    const isRefused = obstacle && !standIn;
    if (isRefused) showRefusal(obstacle.text);
    else sendLater(marker, { ...body, ...standIn });
    remember("unsent hold", null);
    noteClaim(marker.id, isRefused && isOwnClaim(marker.id) ? "dropped" : null);
    buzz([300]);
  }

  /**
   * Repeating this is safe: the winner gets the same answer and no second item.
   * @param {object} body with the fix taken when the hold ended
   */
  async finish(body) {
    [this.phase, this.progress] = ["sending", 1];
    this.onChange();
    if (this.isOnPhone || (this.hasHeld && runsOnPhone())) return this.finishLater(body);
    remember("unsent hold", { marker: this.marker, body });
    let answer = await impatiently(request("artifacts/extract/complete", body));
    while (!answer.ok && [NO_ANSWER, "TOO_EARLY", "RATE_LIMITED"].includes(answer.code)) {
      if (answer.code === NO_ANSWER && hasSpots()) return this.finishLater(body);
      await pause(answer.code === "TOO_EARLY" ? 200 : RETRY_MS);
      answer = await impatiently(request("artifacts/extract/complete", body));
    }
    remember("unsent hold", null);
    noteClaim(this.marker.id, answer.ok ? null : "dropped");
    if (answer.ok) {
      dropMarker(this.marker.id);
      showNotice(fill(gettext("%(name)s is in your bag."), answer.body));
    } else showLoss(`${this.marker.name}: ${answer.message}`);
    poll();
    buzz([300]);
  }
}
