// Plays the call's state machine against a model of the server, the outbox and a bad link.
// Prints how often each status was shown, or fails with the seed and the steps that made the screen lie.
import assert from "node:assert/strict";
import { NO_CALL, statusOf, step } from "../../alerts/static/alerts/call-machine.js";

const [RUNS, STEPS] = [1500, 60];
const seen = {};

function play(seed) {
  let x = seed;
  const pick = (options) =>
    options[Math.floor(((x = (x * 48271) % 2147483647) / 2147483647) * options.length)];
  const log = [];
  let [server, calls, outbox, inFlight, isSignedIn, phone] = [null, 0, [], [], true, NO_CALL];
  // The last wish, with all that has been true on the server since it took effect.
  let last = null;
  let isLinkDown = false;

  const isOpen = (call) => Boolean(call) && call.state !== "closed";
  const report = () => isSignedIn && inFlight.push(server);
  function change(call) {
    server = call;
    last?.truths?.push(server);
    report();
  }
  function tell(event) {
    const { round } = phone;
    phone = step(phone, event);
    if (phone.round !== round) inFlight = [];
  }
  const readOutbox = (wasRefused) => tell({ type: "outbox", last: outbox.at(-1)?.wish ?? null, wasRefused });
  function want(wish) {
    if (!isSignedIn) return;
    outbox.push((last = { wish }));
    readOutbox();
  }
  // A second time, the server only replays its answer.
  function arrive(entry) {
    if (entry.truths) return;
    entry.truths = [];
    const { cancel, text } = entry.wish;
    if (cancel) change(isOpen(server) ? { ...server, state: "closed", withdrawn: true } : server);
    else if (!isOpen(server)) change({ id: ++calls, state: "open", text, withdrawn: false, unseen: false });
    else if (text && text !== server.text) change({ ...server, text, unseen: server.state === "taken" });
    else change(server);
  }
  function loseLink() {
    [inFlight, isLinkDown] = [[], true];
    tell({ type: "lost" });
  }
  function reload() {
    phone = JSON.parse(JSON.stringify(phone));
    loseLink();
    readOutbox();
  }
  function answer() {
    if (!isSignedIn || !outbox.length) return;
    arrive(outbox.shift());
    readOutbox();
  }
  function hear() {
    if (!inFlight.length) return;
    isLinkDown = false;
    tell({ type: "report", report: inFlight.shift() });
  }
  const moves = {
    call: () => want({ cancel: false, text: pick(["", "leg", "bleeding"]) }),
    cancel: () => want({ cancel: true, text: "" }),
    answer,
    "lose the answer": () => isSignedIn && outbox.length && arrive(outbox[0]),
    refuse() {
      if (!outbox.length || outbox[0].truths) return;
      outbox.shift();
      readOutbox(true);
    },
    take: () => isOpen(server) && change({ ...server, state: "taken", unseen: false }),
    close: () => isOpen(server) && change({ ...server, state: "closed" }),
    report,
    hear,
    loseLink,
    reload,
    "sign out": () => ((isSignedIn = false), reload()),
    "sign in": () => ((isSignedIn = true), reload()),
    dismiss() {
      if (statusOf(phone) === "refused" || statusOf(phone) === "cancelled") last = null;
      tell({ type: "dismissed" });
    },
  };
  const likely = ["call", "answer", "answer", "take", "take", "report", "hear", "hear", "hear", "sign in"];

  function check() {
    const status = statusOf(phone);
    seen[status] = (seen[status] ?? 0) + 1;
    if (outbox.length) return assert.equal(status, last.wish.cancel ? "uncancelled" : "unsent");
    if (isLinkDown) assert.notEqual(status, "taken");
    if (!last) return;
    if (!last.truths) return assert.equal(status, "refused");
    const wasTrue = (holds) => assert.ok(last.truths.some(holds), status);
    const hasWords = (call) => !last.wish.text || call.text === last.wish.text;
    if (last.wish.cancel) assert.equal(status, "cancelled");
    else if (status === "arrived") wasTrue((call) => isOpen(call) && hasWords(call));
    else if (status === "open") wasTrue((call) => call.state === "open" && hasWords(call));
    else if (status === "unseen") wasTrue((call) => call.unseen && hasWords(call));
    else if (status.endsWith("taken"))
      wasTrue((call) => call.state === "taken" && !call.unseen && hasWords(call));
    else assert.ok(!isOpen(server) && ["closed", "none"].includes(status), status);
  }

  try {
    for (let count = 0; count < STEPS; count++) {
      log.push(pick([...Object.keys(moves), ...likely]));
      const [wasWaiting, wasOpen] = [outbox.length === 1, isOpen(server)];
      moves[log.at(-1)]();
      check();
      if (log.at(-1) === "answer" && wasWaiting && !wasOpen) assert.notEqual(statusOf(phone), "taken");
    }
    // Once the link is good, the screen says how the call stands.
    moves["sign in"]();
    while (outbox.length) answer();
    report();
    while (inFlight.length) hear();
    moves.dismiss();
    assert.equal(statusOf(phone), isOpen(server) ? (server.unseen ? "unseen" : server.state) : "none");
  } catch (error) {
    console.error(`Seed ${seed}: ${log.join(", ")}`);
    throw error;
  }
}

for (let run = 1; run <= RUNS; run++) play(run * 7919);
console.log(JSON.stringify(seen));
