// Plays a room's journal. It stands still while the page's state names a tick.
import { between } from "riposte-client";
import { byId, write } from "./dom.js";
import type { Feed } from "./feed.js";
import type { Mark } from "./generated/riposte/viewer/v1/viewer_pb.js";
import { clockTime } from "./looks.js";
import { ClipCache } from "./clip_cache.js";
import { mapIfLoaded } from "./maps.js";
import { type TimedEvent, type Mode, type Scene, figuresOf } from "./scene.js";
import { change, state } from "./state.js";
import { TimelineView } from "./timeline.js";

/** After a jump, the feed lists what happened in this many ticks before it. */
const ticksRecalled = 90;

export class Replay implements Mode {
  readonly #clips: ClipCache;
  readonly #view: TimelineView;
  #cursor = 0;
  /** The last tick whose events have been told; undefined after a jump. */
  #told: number | undefined;
  #scene: Scene | undefined;

  constructor(
    readonly room: string,
    readonly feed: Feed,
    readonly tell: (timed: TimedEvent) => void,
  ) {
    this.#clips = new ClipCache(room);
    this.#view = new TimelineView(room);
    byId("pause").onclick = () => {
      const playing = state.tick === undefined;
      if (!playing && this.#cursor === Number(this.#view.timeline?.last)) this.#jump(0);
      change({ tick: playing ? Math.floor(this.#cursor) : undefined });
    };
  }

  close(): void {
    this.#clips.close();
    this.#view.close();
  }

  frame(elapsedMs: number): Scene | undefined {
    const { timeline } = this.#view;
    if (!timeline) return undefined;
    const [first, last] = [Number(timeline.first), Number(timeline.last)];
    const within = (tick: number): number => Math.min(Math.max(tick, first), last);
    const playing = state.tick === undefined;
    if (state.tick !== undefined && within(state.tick) !== Math.floor(this.#cursor))
      this.#jump(state.tick);
    this.#cursor = within(this.#cursor);
    const tick = Math.floor(this.#cursor);
    write(byId("pause"), playing ? "Pause" : "Play");
    this.#view.show(tick);

    const frame = this.#clips.at(tick, ticksRecalled);
    if (!frame) return this.#scene;
    const { game, walls, hazards, entities } = frame;
    this.#tellUntil(tick, timeline.marks, game.tickRate);
    const next = this.#clips.at(within(tick + 1));
    this.#clips.at(within(tick + 2 * game.tickRate));

    const fraction = Math.floor((this.#cursor % 1) * 256);
    const figures = figuresOf(entities, ({ id, pose, condition }) => {
      const later = next?.entities.get(id);
      return later?.condition.placed === condition.placed
        ? between(pose, later.pose, fraction)
        : pose;
    });
    write(byId("time"), `${clockTime(tick, game.tickRate)} / ${clockTime(last, game.tickRate)}`);
    if (playing) {
      const ticks = (Math.min(elapsedMs, 200) * game.tickRate * state.speed) / 1000;
      this.#cursor = within(Math.max(this.#cursor + ticks, frame.tick));
      if (this.#cursor === last) change({ tick: last });
    }
    return (this.#scene = {
      game,
      tick: frame.tick,
      walls,
      map: mapIfLoaded(game.map, { room: this.room, tick: frame.tick }),
      hazards,
      figures,
      pace: playing ? state.speed : 0,
      cell: timeline.cell,
    });
  }

  #jump(tick: number): void {
    this.#cursor = tick;
    this.#told = undefined;
  }

  #tellUntil(tick: number, marks: readonly Mark[], tickRate: number): void {
    if (this.#told === tick) return;
    if (this.#told === undefined) this.feed.clear();
    const after = this.#told ?? tick - ticksRecalled;
    const due = marks.filter((one) => after < one.tick && one.tick <= tick && one.kind !== "death");
    for (const frame of this.#clips.between(after, tick)) {
      for (const timed of frame.events) {
        if (this.#told !== undefined || frame.tick === tick) this.tell(timed);
        else this.feed.add(timed, "recalled");
      }
      for (const mark of due) {
        if (Number(mark.tick) === frame.tick)
          this.feed.addMark(mark, clockTime(frame.tick, tickRate));
      }
    }
    this.#told = tick;
  }
}
