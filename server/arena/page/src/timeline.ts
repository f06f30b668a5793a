// The timeline under a replay: its hits, its marks, and the slider.
import { fetchTimeline } from "./api.js";
import { byId, find, make, messageOf, notify } from "./dom.js";
import type { Mark, Timeline } from "./generated/riposte/viewer/v1/viewer_pb.js";
import { change, state } from "./state.js";

const mostMarks = 120;
const retryMs = 2000;

export const wordsOf = ({ name, words }: Mark): string => (name ? `${name} ${words}` : words);

/** A slight violation, such as an honest player makes now and then, is drawn faintly. */
export const classOf = ({ kind, severity }: Mark): string =>
  kind === "violation" && severity < 0.5 ? "violation slight" : kind;

export class TimelineView {
  timeline: Timeline | undefined;
  readonly #scrub = find("#scrub", HTMLInputElement);
  #closed = false;
  #markedFor: string | undefined | null = null;

  constructor(readonly room: string) {
    byId("activity").replaceChildren();
    byId("marks").replaceChildren();
    this.#scrub.oninput = () => change({ tick: this.#scrub.valueAsNumber });
    notify("Reading the journal…");
    void this.#load();
  }

  close(): void {
    this.#closed = true;
  }

  /** On each frame. */
  show(tick: number): void {
    if (this.#scrub.valueAsNumber !== tick) this.#scrub.valueAsNumber = tick;
    if (this.timeline && this.#markedFor !== state.player) this.#drawMarks(this.timeline);
  }

  async #load(): Promise<void> {
    const timeline = await fetchTimeline(this.room).catch(messageOf);
    if (this.#closed) return;
    if (typeof timeline === "string") {
      notify(`The journal cannot be shown: ${timeline}.`);
      setTimeout(() => void (this.#closed || this.#load()), retryMs);
      return;
    }
    this.timeline = timeline;
    notify(timeline.faults.join("; "));
    Object.assign(this.#scrub, { min: Number(timeline.first), max: Number(timeline.last) });
    const most = Math.max(...timeline.hits, 1);
    for (const hits of timeline.hits)
      byId("activity").appendChild(make("i", "")).style.height = `${(100 * hits) / most}%`;
  }

  /** The worst of its kind stands for all that are too close to it to be told apart. */
  #drawMarks({ marks, first, last }: Timeline): void {
    this.#markedFor = state.player;
    const shareOf = ({ tick }: Mark): number =>
      Math.min(Math.max(Number(tick - first) / Math.max(Number(last - first), 1), 0), 1);
    const drawn = new Map<string, Mark>();
    for (const mark of marks) {
      if (state.player !== undefined && mark.name !== "" && mark.player !== state.player) continue;
      const place = `${mark.kind} ${Math.round(shareOf(mark) * mostMarks)}`;
      if (mark.severity > (drawn.get(place)?.severity ?? -1)) drawn.set(place, mark);
    }
    byId("marks").replaceChildren(
      ...[...drawn.values()].map((mark) => {
        const button = make("button", classOf(mark));
        button.style.left = `${100 * shareOf(mark)}%`;
        button.title = button.ariaLabel = `${wordsOf(mark)}, on tick ${String(mark.tick)}`;
        const result = mark.name === "" ? undefined : mark.result;
        button.onclick = () => change({ tick: Number(mark.tick), result }, "step");
        return button;
      }),
    );
  }
}
