// Carries a session over WebSocket.
import { type Endpoint, type Handlers, type Join, Session } from "./session.js";

/** The wait for a silent server is counted in parts, so that a pause of our own uses up only one. */
const secondsOfPatience = 10;

/** Node.js has no WebSocket of its own before version 22. */
async function openSocket(url: string): Promise<WebSocket> {
  if ("WebSocket" in globalThis) return new WebSocket(url);
  return new (await import("ws")).WebSocket(url) as unknown as WebSocket;
}

/** Connects, and connects again for as long as the session wants to resume, wherever it is sent. */
export class Connection {
  #url: string;
  readonly #session: Endpoint;
  #hangUp: (() => void) | undefined;

  /** `url` is such as "ws://localhost:7778", or "wss://…" for TLS. */
  constructor(url: string, session: Endpoint) {
    this.#url = url;
    this.#session = session;
    this.#dial();
  }

  /** Leaves the room. */
  close(): void {
    this.#session.leave();
    this.#hangUp?.();
  }

  #dial(): void {
    const { server } = this.#session;
    if (server === "") {
      this.#lose("unreachable", "the redirect has no address for WebSocket");
      return;
    }
    // It keeps its scheme, so that a redirect never takes TLS away.
    if (server !== undefined) this.#url = `${new URL(this.#url).protocol}//${server}`;
    openSocket(this.#url).then(
      (socket) => this.#carry(socket),
      (error: unknown) => this.#lose("unreachable", String(error)),
    );
  }

  #carry(socket: WebSocket): void {
    let reason = "unreachable";
    let silentSeconds = 0;
    const hangUp = (): void => {
      clearInterval(watchdog);
      socket.onopen = socket.onmessage = socket.onclose = null;
      socket.onerror = () => undefined;
      socket.close();
    };
    const fail = (detail: string): void => {
      hangUp();
      this.#lose(reason, detail, silentSeconds * 1000);
    };
    const watchdog = setInterval(() => {
      if (this.#session.ending) hangUp();
      else if (++silentSeconds > secondsOfPatience) fail(`no answer for ${secondsOfPatience} s`);
    }, 1000);

    this.#hangUp = hangUp;
    socket.binaryType = "arraybuffer";
    socket.onopen = () => {
      reason = "lost";
      this.#session.open((bytes) => socket.send(bytes));
    };
    socket.onmessage = ({ data }: MessageEvent<ArrayBuffer>) => {
      silentSeconds = 0;
      this.#session.receive(new Uint8Array(data));
      if (this.#session.ending) hangUp();
    };
    // A browser never says why.
    socket.onerror = (event) =>
      fail("message" in event ? String(event.message) : "the connection failed");
    socket.onclose = () => fail("the server closed the connection");
    if (this.#session.ending) hangUp();
  }

  #lose(reason: string, detail: string, silenceMs = 0): void {
    const wait = this.#session.lose({ reason, detail: `${this.#url}: ${detail}`, silenceMs });
    if (wait === undefined || this.#session.ending) return;
    const timer = setTimeout(() => this.#dial(), wait);
    this.#hangUp = () => clearTimeout(timer);
  }
}

/** A session with a connection of its own, which ends when it leaves. */
export function connect(url: string, join: Join = {}, handlers: Handlers = {}): Session {
  const session = new Session(join, handlers);
  new Connection(url, session);
  return session;
}
