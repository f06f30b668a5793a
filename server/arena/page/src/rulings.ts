// A referee's room has no world to play back, so this lists its rulings from the timeline's tick on.
import { fetchRulings } from "./api.js";
import { byId, messageOf, notify, write } from "./dom.js";
import type { Feed } from "./feed.js";
import type { Mode } from "./scene.js";
import { change, state } from "./state.js";
import { TimelineView } from "./timeline.js";

export class Rulings implements Mode {
  readonly #view: TimelineView;
  #listedFrom: number | undefined;
  #next = 0;
  #busy = false;
  #closed = false;

  constructor(
    readonly room: string,
    readonly feed: Feed,
  ) {
    this.#view = new TimelineView(room);
    write(byId("pause"), "Next");
    byId("pause").onclick = () => change({ tick: this.#next });
  }

  close(): void {
    this.#closed = true;
    this.#view.close();
  }

  frame(): undefined {
    const { timeline } = this.#view;
    if (!timeline) return;
    const tick = state.tick ?? Number(timeline.first);
    this.#view.show(tick);
    write(byId("time"), `batch ${tick} / ${String(timeline.last)}`);
    if (tick !== this.#listedFrom && !this.#busy) void this.#list(tick);
  }

  async #list(from: number): Promise<void> {
    [this.#busy, this.#listedFrom] = [true, from];
    const found = await fetchRulings(this.room, from).catch(messageOf);
    this.#busy = false;
    if (this.#closed) return;
    if (typeof found === "string") {
      notify(`The rulings cannot be shown: ${found}.`, "status");
      return;
    }
    notify("A referee's room has no world to show. Click a ruling for its picture.", "status");
    this.feed.clear();
    for (const mark of found.marks) this.feed.addMark(mark, String(mark.tick));
    this.#next = Math.max(Number(found.marks.at(-1)?.tick ?? 0), from + 1);
  }
}
