// What the server offers, and the header by which a room and a mode are chosen.
import { Locked, fetchLobby, unlock } from "./api.js";
import { byId, find, notify, offer, write } from "./dom.js";
import type * as viewer from "./generated/riposte/viewer/v1/viewer_pb.js";
import { type ModeName, change, modeNames, onChange, state } from "./state.js";

const refreshMs = 1500;

/** An instance starts with the time at which its room opened. */
const openedAt = (instance: string): string =>
  instance.replace(/^(\d{4})-?(\d\d)-?(\d\d)\D(\d\d)\D?(\d\d)\D?(\d\d).*/, "$1-$2-$3 $4:$5:$6 UTC");

function labelOf({ id, instance, open, players, referee }: viewer.Room): string {
  if (!open) return `${id} · ${openedAt(instance)}`;
  return `${id} · ${referee ? "referee" : `${String(players)} playing`}`;
}

export class Lobby {
  /** As it last answered. */
  known: viewer.Lobby | undefined;
  locked = false;
  #asking: Promise<void> | undefined;
  readonly #rooms = find("#rooms", HTMLSelectElement);

  constructor() {
    for (const mode of modeNames)
      byId(`mode-${mode}`).onclick = () => {
        if (mode !== state.mode) change({ mode, tick: undefined, result: undefined }, "step");
      };
    this.#rooms.onchange = () => {
      const room = this.known?.rooms.find(({ instance }) => instance === this.#rooms.value);
      const mode = [state.mode, ...modeNames.slice(1)].find((one) => this.#allows(one, room));
      change({ mode, room: this.#rooms.value, tick: undefined, result: undefined }, "step");
      this.#rooms.blur();
    };
    byId("unlock").onsubmit = (event) => {
      event.preventDefault();
      unlock(find("input[name=key]", HTMLInputElement).value);
      void this.refresh();
    };
    onChange(() => this.#show());
    setInterval(() => {
      if (!this.locked && !document.hidden && this.known?.webPort !== 0) void this.refresh();
    }, refreshMs);
    void this.refresh();
  }

  /** Undefined if the server no longer has it. No other room ever takes its place unasked. */
  get room(): viewer.Room | undefined {
    return this.known?.rooms.find(({ instance }) => instance === state.room);
  }

  /** Selects the open room of that name, which the player has joined and may just have opened. */
  async follow(id: string): Promise<void> {
    await this.#asking;
    await this.refresh();
    const room = this.known?.rooms.find((known) => known.open && known.id === id);
    if (room && state.mode === "play") change({ room: room.instance });
  }

  refresh(): Promise<void> {
    return (this.#asking ??= this.#ask().finally(() => (this.#asking = undefined)));
  }

  async #ask(): Promise<void> {
    try {
      this.known = await fetchLobby();
      this.locked = false;
      notify("", "outage");
    } catch (error) {
      this.locked = error instanceof Locked;
      const outage =
        "The server has stopped, or does not answer. The page will go on when it does.";
      notify(error instanceof Locked ? error.message : outage, "outage");
    }
    const rooms = this.known?.rooms ?? [];
    const room = this.room ?? rooms.find(({ open }) => open) ?? rooms[0];
    change({
      room: state.room ?? room?.instance,
      mode: state.mode ?? modeNames.find((mode) => this.#allows(mode, room)),
    });
  }

  #allows(mode: ModeName | undefined, room: viewer.Room | undefined): boolean {
    if (mode === "players") return this.known?.recorded ?? false;
    if (mode === "replay") return room?.recorded ?? false;
    if (room?.referee) return false;
    if (mode === "spectate") return room?.open ?? false;
    return mode === "play" && !!this.known?.webPort && this.known.playable.length > 0;
  }

  #show(): void {
    byId("unlock").hidden = !this.locked;
    write(byId("title"), this.known?.title ?? "");
    const rooms = [...(this.known?.rooms ?? [])].sort((a, b) => Number(b.open) - Number(a.open));
    const options = rooms.map((room): [string, string] => [room.instance, labelOf(room)]);
    if (state.room !== undefined && !this.room) options.unshift([state.room, "(no longer listed)"]);
    offer(this.#rooms, options);
    if (this.#rooms.value !== state.room) this.#rooms.value = state.room ?? "";

    if (state.mode) document.body.dataset.mode = state.mode;
    for (const mode of modeNames) {
      const button = find(`#mode-${mode}`, HTMLButtonElement);
      button.disabled = !this.#allows(mode, this.room);
      button.ariaPressed = String(mode === state.mode);
    }
    for (const part of document.querySelectorAll<HTMLElement>("[data-modes]"))
      part.hidden = !part.dataset.modes?.split(" ").includes(state.mode ?? "");
  }
}
