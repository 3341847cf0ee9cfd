// One hold, from the press to its one clear result.
import { fill } from "../world/dom.js";
import { NO_ANSWER, act, request } from "../pda/api.js";
import { poll } from "../pda/link.js";
import { remember } from "../pda/memory.js";
import { showNotice, showRefusal } from "../pda/notices.js";
import { currentFix } from "../pda/position.js";
import { buzz } from "../pda/senses.js";
import { state } from "../pda/state.js";

const RETRY_MS = 2000;

/** @param {number} milliseconds */
const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

export class Extraction {
  /** @type {"starting" | "holding" | "sending"} */
  phase = "starting";
  released = false;
  secondsLeft = 0;
  progress = 0;

  /** @param {import("../pda/types").Marker} marker @param {() => void} onChange */
  constructor(marker, onChange) {
    this.marker = marker;
    this.onChange = onChange;
  }

  /** @param {import("../pda/types").Fix} fix */
  async run(fix) {
    const markerId = this.marker.id;
    const started = await act("artifacts/extract/start", { markerId, ...fix });
    if (!started.ok && started.code !== NO_ANSWER) return;
    const problem = started.ok ? await this.hold(started.body.secondsLeft) : started.message;
    const finalFix = currentFix();
    if (problem || !finalFix) {
      showRefusal(problem ?? gettext("Your GPS dropped out. Find open sky and try again."));
      await request("artifacts/extract/cancel", { markerId });
    } else await this.finish({ markerId, ...finalFix });
    poll();
  }

  /**
   * @param {number} seconds
   * @returns {Promise<string | null>} why it ended early, if it did
   */
  async hold(seconds) {
    this.phase = "holding";
    const endsAt = performance.now() + seconds * 1000;
    let seenClaimed = false;
    while ((this.secondsLeft = (endsAt - performance.now()) / 1000) > 0) {
      const now = state.markers.get(this.marker.id);
      if (this.released) return gettext("You let go. Keep holding until the ring is full.");
      if (state.game?.paused) return gettext("The game is paused.");
      if (!now) return gettext("This artifact is no longer there.");
      if (seenClaimed && now.state !== "extracting") return gettext("Your hold was released.");
      seenClaimed ||= now.state === "extracting";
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
    if (answer.ok) showNotice(fill(gettext("%(name)s is in your bag."), answer.body));
    else showRefusal(answer.message);
    buzz([300]);
  }
}
