// The arena: it keeps the mode that the state asks for, and draws it on every frame.
import type { Join } from "riposte-client";
import { CasePanel } from "./case_panel.js";
import { byId, listFacts, notify } from "./dom.js";
import { EvidencePanel } from "./evidence.js";
import { Feed } from "./feed.js";
import { JoinForm } from "./join_form.js";
import { Lobby } from "./lobby.js";
import { forgetFailedMap } from "./maps.js";
import { bindOptions } from "./options.js";
import { Play } from "./play.js";
import { Replay } from "./replay.js";
import { Rulings } from "./rulings.js";
import type { TimedEvent, Mode, Scene } from "./scene.js";
import { savedSeat } from "./seat.js";
import { Spectate } from "./spectate.js";
import { Stage } from "./stage.js";
import { onChange, state } from "./state.js";

const flushMs = 250;

const stage = new Stage();
const evidence = new EvidencePanel();
const feed = new Feed((citation) => void evidence.open(citation));
const lobby = new Lobby();
const joinForm = new JoinForm(lobby, join);
const cases = new CasePanel();
let mode: Mode | undefined;
/** What that mode was made for. */
let madeFor = "";

function tell(timed: TimedEvent): void {
  // A hidden tab draws no frames, so nothing would ever take these away.
  if (document.hidden) return;
  stage.flashes.add(timed);
  feed.add(timed);
}

function switchTo(key: string, next: () => Mode | undefined): void {
  madeFor = key;
  mode?.close();
  stage.reset();
  forgetFailedMap();
  feed.clear();
  notify("");
  notify("", "status");
  mode = next();
}

function join(url: string, wishes: Join | undefined): void {
  switchTo(
    "playing",
    () =>
      new Play(url, wishes, stage.camera, {
        tell,
        onRoom: (room) => void lobby.follow(room),
        onEnd: (words) => {
          madeFor = "";
          follow();
          notify(words);
        },
      }),
  );
  joinForm.show(false);
}

function modeForRoom(): Mode | undefined {
  const { room } = lobby;
  if (state.mode === "players") return undefined;
  if (state.mode === "replay" && room?.recorded)
    return room.referee ? new Rulings(room.instance, feed) : new Replay(room.instance, feed, tell);
  // Behind the form for joining, the room is already to be seen.
  if (state.mode !== "replay" && room?.open && !room.referee)
    return new Spectate(room.instance, tell, state.mode === "spectate");
  if (state.mode !== "play") notify(whyNotShown());
  return undefined;
}

function whyNotShown(): string {
  const { room } = lobby;
  if (state.room === undefined) return "There is no room to show yet.";
  if (!room) return "That room is no longer here. Pick another.";
  if (state.mode === "replay") return "That room has no journal to replay.";
  return room.recorded ? "That room is not running. Replay shows it." : "That room has closed.";
}

/** Brings the page into line with the state and the lobby. */
function follow(): void {
  if (!lobby.known || lobby.locked) {
    if (madeFor !== "playing") switchTo("", () => undefined);
    joinForm.show(false);
    return;
  }
  evidence.follow();
  cases.follow();
  if (madeFor === "playing" && state.mode === "play") return;
  const seat = state.mode === "play" ? savedSeat() : undefined;
  if (seat) {
    join(seat.url, undefined);
    return;
  }
  const { room } = lobby;
  const key = [state.mode, state.room, state.mode === "replay" ? !!room : room?.open].join();
  // What a room last said stays up, though the room has gone.
  const words = byId("notice").textContent;
  if (key !== madeFor) {
    const sameView = madeFor.startsWith(`${state.mode},${state.room},true`);
    switchTo(key, modeForRoom);
    if (words && (sameView || state.mode === "play") && byId("notice").hidden) notify(words);
  }
  joinForm.show(state.mode === "play");
}

function showFigures(scene: Scene | undefined, framesASecond: number): void {
  const figures = scene && {
    ...scene.facts,
    tick: String(scene.tick),
    entities: String(scene.figures.length),
    fps: framesASecond.toFixed(0),
  };
  listFacts(byId("figures"), Object.entries(figures ?? {}));
}

let drawnAt = performance.now();
let flushedAt = drawnAt;
let frames = 0;

function draw(now: number): void {
  requestAnimationFrame(draw);
  const elapsedMs = Math.max(now - drawnAt, 0);
  drawnAt = now;
  const scene = mode?.frame(elapsedMs);
  stage.flashes.pass(elapsedMs * (scene?.pace ?? 1));
  stage.cell = scene?.cell ?? lobby.room?.cell;
  stage.draw(scene);
  ++frames;
  if (now - flushedAt < flushMs) return;
  feed.flush();
  showFigures(scene, (1000 * frames) / (now - flushedAt));
  [flushedAt, frames] = [now, 0];
}

bindOptions();
onChange(follow);
requestAnimationFrame(draw);
