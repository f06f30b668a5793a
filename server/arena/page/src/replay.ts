// Plays a room's journal, under a timeline that shows its hits and marks its violations.
import { between } from "riposte-client";
import { byId, find, make, write } from "./dom.js";
import type { Feed } from "./feed.js";
import type { Timeline, Violation } from "./generated/riposte/viewer/v1/viewer_pb.js";
import { clockTime, inWords } from "./looks.js";
import { ClipCache } from "./clip_cache.js";
import { mapIfLoaded } from "./maps.js";
import { type TimedEvent, type Mode, type Scene, figuresOf } from "./scene.js";

const mostMarks = 120;
/** After a jump, the feed lists what happened in this many ticks before it. */
const ticksRecalled = 90;

export class Replay implements Mode {
  readonly #clips: ClipCache;
  readonly #scrub = find("#scrub", HTMLInputElement);
  readonly #speed = find("#speed", HTMLSelectElement);
  readonly #first: number;
  readonly #last: number;
  #cursor: number;
  /** The last tick whose events have been told; undefined after a jump. */
  #told: number | undefined;
  #playing = true;
  #scene: Scene | undefined;

  constructor(
    room: string,
    readonly timeline: Timeline,
    readonly feed: Feed,
    readonly tell: (timed: TimedEvent) => void,
  ) {
    this.#clips = new ClipCache(room);
    this.#cursor = this.#first = Number(timeline.first);
    this.#last = Number(timeline.last);
    Object.assign(this.#scrub, { min: this.#first, max: this.#last, value: this.#first });
    this.#scrub.oninput = () => this.#jump(this.#scrub.valueAsNumber);
    byId("pause").onclick = () => {
      if (this.#cursor === this.#last) this.#jump(this.#first);
      this.#playing = !this.#playing;
    };
    this.#drawActivity();
    this.#drawMarks();
  }

  close(): void {
    this.#clips.close();
  }

  frame(elapsedMs: number): Scene | undefined {
    write(byId("pause"), this.#playing ? "Pause" : "Play");
    const tick = Math.floor(this.#cursor);
    const frame = this.#clips.at(tick, ticksRecalled);
    if (!frame) return this.#scene;
    const { game, walls, hazards, entities } = frame;
    this.#tellUntil(tick, game.tickRate);
    const next = this.#clips.at(Math.min(tick + 1, this.#last));
    this.#clips.at(Math.min(tick + 2 * game.tickRate, this.#last));

    const fraction = Math.floor((this.#cursor % 1) * 256);
    const figures = figuresOf(entities, ({ id, pose, condition }) => {
      const later = next?.entities.get(id);
      return later?.condition.placed === condition.placed
        ? between(pose, later.pose, fraction)
        : pose;
    });
    this.#scrub.valueAsNumber = tick;
    write(
      byId("time"),
      `${clockTime(tick, game.tickRate)} / ${clockTime(this.#last, game.tickRate)}`,
    );
    if (this.#playing) {
      const ticks = (Math.min(elapsedMs, 200) * game.tickRate * Number(this.#speed.value)) / 1000;
      this.#cursor = Math.min(Math.max(this.#cursor + ticks, frame.tick), this.#last);
      this.#playing = this.#cursor < this.#last;
    }
    const violations = String(
      BigInt(this.timeline.violations.length) + this.timeline.violationsLeftOut,
    );
    return (this.#scene = {
      game,
      tick: frame.tick,
      walls,
      map: mapIfLoaded(game.map, this.#clips.room),
      hazards,
      figures,
      facts: { violations },
    });
  }

  #jump(tick: number): void {
    this.#cursor = tick;
    this.#told = undefined;
  }

  #tellUntil(tick: number, tickRate: number): void {
    if (this.#told === tick) return;
    if (this.#told === undefined) this.feed.clear();
    const after = this.#told ?? tick - ticksRecalled;
    const violations = this.timeline.violations.filter(
      (one) => after < one.tick && one.tick <= tick,
    );
    for (const frame of this.#clips.between(after, tick)) {
      for (const timed of frame.events) {
        if (this.#told !== undefined || frame.tick === tick) this.tell(timed);
        else if (timed.event.case !== "died") this.feed.add(timed);
      }
      for (const violation of violations) {
        if (Number(violation.tick) === frame.tick) this.feed.addViolation(violation, tickRate);
      }
    }
    this.#told = tick;
  }

  #drawActivity(): void {
    const most = Math.max(...this.timeline.hits, 1);
    byId("activity").replaceChildren(
      ...this.timeline.hits.map((hits) => {
        const bar = make("i", "");
        bar.style.height = `${(100 * hits) / most}%`;
        return bar;
      }),
    );
  }

  /** One mark stands for all that are too close to it to be told apart. */
  #drawMarks(): void {
    const shareOf = ({ tick }: Violation): number =>
      (Number(tick) - this.#first) / Math.max(this.#last - this.#first, 1);
    const places = new Set<number>();
    byId("marks").replaceChildren();
    for (const violation of this.timeline.violations) {
      const place = Math.round(shareOf(violation) * mostMarks);
      if (places.has(place)) continue;
      places.add(place);
      const mark = byId("marks").appendChild(make("button", ""));
      mark.style.left = `${100 * shareOf(violation)}%`;
      mark.title =
        mark.ariaLabel = `${violation.player}: ${inWords(violation.offence)}, on tick ${String(violation.tick)}`;
      mark.onclick = () => {
        this.#jump(Number(violation.tick));
        this.#playing = false;
      };
    }
  }
}
