// The server pings every 10 s.
const SILENCE_MS = 25_000;
const CONNECT_MS = 10_000;
const [FIRST_RETRY_MS, LAST_RETRY_MS] = [500, 15_000];
// The player has too many sockets. Coming straight back would close another tab's, and so on for ever.
const REPLACED = 4409;
const REPLACED_RETRY_MS = 120_000;

export const CAN_UNZIP = typeof DecompressionStream === "function";

/** A binary frame is gzipped. @param {string | Blob} frame */
const textOf = (frame) =>
  typeof frame === "string"
    ? frame
    : new Response(frame.stream().pipeThrough(new DecompressionStream("gzip"))).text();

/** A socket that notices when it is dead, and comes back. Each new one starts with a snapshot. */
export class LiveSocket {
  /** @type {WebSocket | null} */
  socket = null;
  failures = 0;
  timer = 0;

  /**
   * @param {string} path
   * @param {{onMessage: (message: any) => void, onLost: () => void, onOpen?: () => void}} handlers
   */
  constructor(path, handlers) {
    this.url = `${location.protocol === "https:" ? "wss" : "ws"}://${location.host}${path}`;
    this.handlers = handlers;
    addEventListener("online", () => this.connect());
    addEventListener("offline", () => this.lost());
    // A socket that slept may look open and be dead.
    document.addEventListener("visibilitychange", () => document.hidden || this.connect());
  }

  connect() {
    this.hangUp();
    const socket = (this.socket = new WebSocket(this.url));
    // Unzipping takes a moment, and no frame may overtake another.
    let heard = Promise.resolve();
    socket.onopen = () => this.handlers.onOpen?.();
    socket.onclose = (event) => this.lost(event.code);
    socket.onmessage = (event) => {
      this.after(SILENCE_MS, () => this.lost());
      const hear = () => this.hear(socket, event.data);
      heard = heard.then(hear, hear);
    };
    this.after(CONNECT_MS, () => this.lost());
  }

  /** @param {WebSocket} socket @param {string | Blob} frame */
  async hear(socket, frame) {
    const text = await Promise.resolve(textOf(frame)).catch(() => null);
    if (socket !== this.socket) return;
    if (text === null) return this.lost();
    this.failures = 0;
    for (const message of JSON.parse(text)) {
      if (message.type === "ping") this.send({ type: "pong" });
      this.handlers.onMessage(message);
    }
  }

  /** @param {object} message */
  send(message) {
    if (this.socket?.readyState === WebSocket.OPEN) this.socket.send(JSON.stringify(message));
  }

  /** @param {number} [code] */
  lost(code) {
    this.hangUp();
    // With jitter, so that a field full of phones does not come back in step.
    const backOff = Math.min(FIRST_RETRY_MS * 2 ** this.failures++, LAST_RETRY_MS);
    const wait = code === REPLACED ? REPLACED_RETRY_MS : backOff;
    this.after(wait * (0.5 + Math.random() / 2), () => this.connect());
    this.handlers.onLost();
  }

  hangUp() {
    if (!this.socket) return;
    this.socket.onopen = this.socket.onclose = this.socket.onmessage = null;
    this.socket.close();
    this.socket = null;
  }

  /** @param {number} milliseconds @param {() => void} action in place of the one that was waiting */
  after(milliseconds, action) {
    clearTimeout(this.timer);
    this.timer = setTimeout(action, milliseconds);
  }
}
