// The header and the forms, by which a room and a mode are chosen.
import type { Join } from "riposte-client";
import { Locked, fetchLobby, unlock } from "./api.js";
import { byId, find, notify, write } from "./dom.js";
import type * as viewer from "./generated/riposte/viewer/v1/viewer_pb.js";

const modeNames = ["play", "spectate", "replay"] as const;
export type ModeName = (typeof modeNames)[number];

const refreshMs = 1500;

const field = (name: string): HTMLInputElement => find(`input[name=${name}]`, HTMLInputElement);

/** An instance starts with the time at which its room opened. */
const openedAt = (instance: string): string =>
  instance.replace(/^(\d{4})-?(\d\d)-?(\d\d)\D(\d\d)\D?(\d\d)\D?(\d\d).*/, "$1-$2-$3 $4:$5:$6 UTC");

/** Leaves those that stay alone, so that an open list is not closed under the mouse. */
function offer(select: HTMLSelectElement, options: [value: string, text: string][]): void {
  if (
    options.map(([value]) => value).join() !== [...select.options].map(({ value }) => value).join()
  ) {
    const { value } = select;
    select.replaceChildren(...options.map(([value, text]) => new Option(text, value)));
    if (options.some((option) => option[0] === value)) select.value = value;
  }
  for (const [i, option] of [...select.options].entries()) write(option, options[i]?.[1] ?? "");
}

export class Lobby {
  mode: ModeName | undefined;
  #known: viewer.Lobby | undefined;
  #unreachable = false;
  readonly #rooms = find("#rooms", HTMLSelectElement);
  readonly #archetypes = find("select[name=archetype]", HTMLSelectElement);

  /** `start` is called whenever the mode or the room has changed. */
  constructor(
    readonly start: () => void,
    join: (url: string, join: Join) => void,
  ) {
    for (const mode of modeNames) byId(`mode-${mode}`).onclick = () => this.choose(mode);
    this.#rooms.onchange = () => this.choose(this.mode);
    byId("unlock").onsubmit = (event) => {
      event.preventDefault();
      unlock(field("key").value);
      void this.refresh();
    };
    byId("join").onsubmit = (event) => {
      event.preventDefault();
      const token = field("token").value.trim();
      const room = this.room?.open ? this.room.id : "main";
      const { webAddress = "", webPort = 0 } = this.#known ?? {};
      const address = webAddress === "" ? `${location.hostname}:${webPort}` : webAddress;
      const url = `${location.protocol.replace("http", "ws")}//${address}`;
      join(
        url,
        token ? { token } : { name: field("name").value, archetype: this.#archetypes.value, room },
      );
    };
    setInterval(() => {
      if (byId("unlock").hidden && this.#known?.webPort !== 0) void this.refresh();
    }, refreshMs);
    void this.refresh();
  }

  get room(): viewer.Room | undefined {
    return this.#known?.rooms.find(({ instance }) => instance === this.#rooms.value);
  }

  /** Falls back on another mode if the room does not allow that one. */
  choose(wanted: ModeName | undefined): void {
    const possible = modeNames.filter((mode) => this.#allows(mode));
    this.mode = possible.find((mode) => mode === wanted) ?? possible[0];
    document.body.dataset.mode = this.mode ?? "";
    for (const mode of modeNames) byId(`mode-${mode}`).ariaPressed = String(mode === this.mode);
    for (const part of document.querySelectorAll<HTMLElement>("[data-modes]")) {
      part.hidden = !part.dataset.modes?.split(" ").includes(this.mode ?? "");
    }
    this.start();
  }

  /** Selects the open room of that name, which the player has joined and may just have opened. */
  async follow(id: string): Promise<void> {
    await this.refresh();
    const room = this.#known?.rooms.find((known) => known.open && known.id === id);
    if (room) this.#rooms.value = room.instance;
  }

  async refresh(): Promise<void> {
    try {
      const lobby = await fetchLobby();
      byId("unlock").hidden = true;
      if (this.#unreachable) notify("");
      this.#unreachable = false;
      this.#show(lobby);
    } catch (error) {
      byId("unlock").hidden = !(error instanceof Locked);
      if (error instanceof Locked) notify(error.message);
      else if (byId("notice").hidden) notify("The server has stopped, or cannot be reached.");
      if (this.#known) this.#show({ ...this.#known, rooms: [] });
      this.#unreachable = true;
    }
  }

  #allows(mode: ModeName): boolean {
    if (mode === "play") return !!this.#known?.webPort && this.#known.playable.length > 0;
    return (mode === "spectate" ? this.room?.open : this.room?.recorded) ?? false;
  }

  #show(lobby: viewer.Lobby): void {
    this.#known = lobby;
    byId("token").hidden = !lobby.needsToken;
    write(byId("title"), lobby.title);
    const rooms = [...lobby.rooms].sort((a, b) => Number(b.open) - Number(a.open));
    offer(
      this.#rooms,
      rooms.map(({ instance, id, open, players }) => [
        instance,
        `${id} · ${open ? `${String(players)} playing` : openedAt(instance)}`,
      ]),
    );
    offer(
      this.#archetypes,
      lobby.playable.map((name) => [name, name]),
    );
    for (const mode of modeNames)
      find(`#mode-${mode}`, HTMLButtonElement).disabled = !this.#allows(mode);
    if (!this.mode) this.choose(undefined);
  }
}
