// All that the page's user has chosen. The address holds what is being looked at, so a reload or a
// copied link shows the same. The controls only show this state, and change it.
export const modeNames = ["play", "spectate", "replay", "players"] as const;
export type ModeName = (typeof modeNames)[number];

export interface State {
  readonly mode?: ModeName;
  /** An instance. */
  readonly room?: string;
  /** Where a replay stands still. */
  readonly tick?: number;
  /** Of that room: the one whose evidence is open. */
  readonly result?: bigint;
  /** The one whose case is open. */
  readonly player?: string;
  readonly search?: string;

  // These are no part of the address.
  readonly colliders: boolean;
  readonly grid: boolean;
  readonly lagMs: number;
  readonly onlyMine: boolean;
  readonly speed: number;
}

const addressed = ["mode", "room", "tick", "result", "player", "search"] as const;

function readAddress(): Pick<State, (typeof addressed)[number]> {
  const query = new URLSearchParams(location.hash.slice(1));
  const text = (key: string): string | undefined => query.get(key) ?? undefined;
  const digits = (key: string): string | undefined => text(key)?.match(/^\d{1,18}$/)?.[0];
  const [tick, result] = [digits("tick"), digits("result")];
  return {
    mode: modeNames.find((name) => name === text("mode")),
    room: text("room"),
    tick: tick === undefined ? undefined : Number(tick),
    result: result === undefined ? undefined : BigInt(result),
    player: text("player"),
    search: text("search"),
  };
}

export function addressOf(view: Partial<State>): string {
  const pairs = addressed.flatMap((key) =>
    view[key] === undefined ? [] : [[key, String(view[key])]],
  );
  return `#${new URLSearchParams(pairs).toString()}`;
}

export let state: State = {
  colliders: false,
  grid: false,
  lagMs: 0,
  onlyMine: true,
  speed: 1,
  ...readAddress(),
};

const listeners: (() => void)[] = [];

export function onChange(listener: () => void): void {
  listeners.push(listener);
}

/** After a `step`, the browser's Back button undoes the change. */
export function change(changes: Partial<State>, kind: "step" | "in place" = "in place"): void {
  state = { ...state, ...changes };
  const address = addressOf(state);
  if (address !== (location.hash || "#"))
    history[kind === "step" ? "pushState" : "replaceState"](null, "", address);
  for (const listener of listeners) listener();
}

addEventListener("hashchange", () => change(readAddress()));
