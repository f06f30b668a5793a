// Colours, and words for things.
import type { EntityView, Game } from "riposte-client";

export const colours = {
  ground: "#0c1118",

  wall: "#44546b",
  edge: "#8fa3a0",
  path: "#c79bff",
  text: "#e4eaf2",
  dim: "#8d9bb0",
  accent: "#f5b941",
  good: "#4fd6a0",
  bad: "#ff6b6b",
  cell: "#7fe3f0",
};

/** The first is for those with no team. */
const teamColours = ["#b6c2d4", "#ff7a70", "#5eb1ff", "#7fdc8a", "#c79bff", "#ffd166", "#ff9ed2"];
const namedColours = new Map(
  ["red", "blue", "green", "purple", "yellow", "pink"].map((name, i) => [name, i + 1]),
);

/** A team that is called "blue" must not be drawn red. */
export function teamColour(game: Game, team: number): string {
  const named = game.teams.map((name) => namedColours.get(name));
  const spare = [...namedColours.values()].filter((colour) => !named.includes(colour));
  const place = named.slice(0, team - 1).filter((colour) => colour === undefined).length;
  const index = team && (named[team - 1] ?? spare[place % spare.length]);
  return teamColours[index ?? 0] ?? colours.dim;
}

export function nameOf(game: Game, entity: EntityView): string {
  return entity.name || `${game.archetypes[entity.archetype]?.name ?? ""} #${String(entity.id)}`;
}

/** A name from the game file, as words. */
export const spaced = (name: string): string => name.replaceAll("_", " ");

/** The same for a constant of the wire's. */
export const inWords = (name: string): string => spaced(name.toLowerCase());

/** Why a room's picture stands still, if it does. `heardAt` is the time of its last update. */
export function standstillOf(paused: boolean, heardAt: number): string {
  const silence = Math.floor((performance.now() - heardAt) / 1000);
  if (silence >= 2) return `The server has sent nothing for ${silence} s.`;
  return paused ? "The room is paused." : "";
}

export function clockTime(ticks: number, tickRate: number): string {
  const seconds = Math.floor(ticks / tickRate);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

export function colourOfFinding(finding: string): string {
  if (finding === "hit" || finding === "in_range") return colours.good;
  return finding === "missed" || finding === "shielded" ? colours.bad : colours.dim;
}
