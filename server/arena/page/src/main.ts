// The arena: it holds the present mode, and draws it on every frame.
import type { Join } from "riposte-client";
import { fetchTimeline } from "./api.js";
import { byId, find, listFacts, messageOf, notify } from "./dom.js";
import { EvidencePanel } from "./evidence.js";
import { Feed } from "./feed.js";
import { Lobby } from "./lobby.js";
import { forgetFailedMap } from "./maps.js";
import { Play } from "./play.js";
import { Replay } from "./replay.js";
import type { TimedEvent, Mode, Scene } from "./scene.js";
import { Spectate } from "./spectate.js";
import { Stage } from "./stage.js";

const flushMs = 250;

const stage = new Stage();
const evidence = new EvidencePanel();
const feed = new Feed((citation) => void evidence.open(lobby.room?.instance ?? "", citation));
const lobby = new Lobby(start, join);
let mode: Mode | undefined;
/** Rises with each change of mode, so that a late answer can tell that it is no longer wanted. */
let epoch = 0;

function tell(timed: TimedEvent): void {
  stage.flashes.add(timed);
  feed.add(timed);
}

function switchTo(next: () => Mode | undefined): void {
  ++epoch;
  mode?.close();
  stage.reset();
  forgetFailedMap();
  feed.clear();
  evidence.close();
  notify("");
  mode = next();
}

async function replay(room: string): Promise<void> {
  const asked = epoch;
  notify("Reading the journal…");
  try {
    const timeline = await fetchTimeline(room);
    if (asked !== epoch) return;
    switchTo(() => new Replay(room, timeline, feed, tell));
    stage.cell = timeline.cell;
    notify(timeline.faults.join("; "));
  } catch (error) {
    if (asked === epoch) notify(`The journal cannot be shown: ${messageOf(error)}.`);
  }
}

function start(): void {
  const { room } = lobby;
  // Behind the form for joining, the room is already to be seen.
  switchTo(() =>
    room?.open && lobby.mode !== "replay" ? new Spectate(room.instance, tell) : undefined,
  );
  byId("join").hidden = lobby.mode !== "play";
  if (room && lobby.mode === "replay") void replay(room.instance);
  if (!lobby.mode) notify("There is no room to show yet.");
}

function join(url: string, wishes: Join): void {
  byId("join").hidden = true;
  switchTo(
    () =>
      new Play(url, wishes, stage.camera, {
        tell,
        onJoin: (room) => void lobby.follow(room),
        onEnd: ({ detail }) => {
          const words = `${mode?.frame(0) ? "You are out of the room" : "You could not join"}: ${detail}.`;
          void lobby.refresh().then(() => {
            start();
            notify(words);
          });
        },
      }),
  );
}

function showFigures(scene: Scene | undefined, framesASecond: number): void {
  const figures = scene && {
    ...scene.facts,
    tick: String(scene.tick),
    entities: String(scene.figures.length),
    fps: framesASecond.toFixed(0),
  };
  listFacts(byId("figures"), figures ?? {});
}

let drawnAt = performance.now();
let flushedAt = drawnAt;
let frames = 0;

function draw(now: number): void {
  requestAnimationFrame(draw);
  const elapsedMs = Math.max(now - drawnAt, 0);
  drawnAt = now;
  stage.flashes.pass(elapsedMs);
  const scene = mode?.frame(elapsedMs);
  if (lobby.mode !== "replay") stage.cell = lobby.room?.cell;
  stage.draw(scene);
  ++frames;
  if (now - flushedAt < flushMs) return;
  feed.flush();
  showFigures(scene, (1000 * frames) / (now - flushedAt));
  [flushedAt, frames] = [now, 0];
}

const lag = find("#lag", HTMLInputElement);
lag.oninput = () => (byId("lag-value").textContent = `${lag.value} ms`);
// After the mouse has used a control, the keys are the game's again.
for (const panel of [byId("tools"), byId("verdicts")]) {
  panel.onclick = ({ detail }) => {
    if (detail > 0) setTimeout(() => document.querySelector<HTMLElement>(":focus")?.blur());
  };
}
requestAnimationFrame(draw);
