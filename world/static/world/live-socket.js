// The server pings every 10 s.
const SILENCE_MS = 25_000;
const CONNECT_MS = 10_000;
const [FIRST_RETRY_MS, LAST_RETRY_MS] = [500, 15_000];
// The player has too many sockets. Coming straight back would close another tab's, and so on for ever.
const REPLACED = 4409;
const REPLACED_RETRY_MS = 120_000;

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
    this.socket = new WebSocket(this.url);
    this.socket.onopen = () => this.handlers.onOpen?.();
    this.socket.onclose = (event) => this.lost(event.code);
    this.socket.onmessage = (event) => {
      this.after(SILENCE_MS, () => this.lost());
      this.failures = 0;
      for (const message of JSON.parse(event.data)) {
        if (message.type === "ping") this.send({ type: "pong" });
        this.handlers.onMessage(message);
      }
    };
    this.after(CONNECT_MS, () => this.lost());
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
