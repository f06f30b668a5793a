// The list of verdicts, and the kill feed.
import { type CastId, Refusal } from "riposte-client";
import type { VerdictRef } from "./api.js";
import { byId, find, make, named, notify } from "./dom.js";
import { resultOf } from "./flashes.js";
import type { Violation } from "./generated/riposte/viewer/v1/viewer_pb.js";
import { clockTime, colours, inWords, nameOf, teamColour } from "./looks.js";
import type { TimedEvent } from "./scene.js";

const mostRows = 60;
const mostKills = 5;
const killMs = 6000;

function who({ game, entities }: TimedEvent, id: bigint): HTMLElement {
  const entity = entities.get(id);
  if (entity) return named(nameOf(game, entity), teamColour(game, entity.condition.team));
  return named(id === 0n ? "someone unseen" : `#${String(id)}`, colours.dim);
}

function skillOf({ game }: TimedEvent, skill: number): HTMLElement {
  return make("span", "skill", game.skills[skill]?.name ?? "passive");
}

export class Feed {
  readonly #list = byId("feed");
  readonly #kills = byId("kills");
  readonly #onlyMine = find("#only-mine", HTMLInputElement);
  /** Rows are made only if they are still among the latest when the list is next brought up to date. */
  #waiting: (() => HTMLElement)[] = [];
  #waitingKills: (() => HTMLElement)[] = [];

  constructor(readonly cite: (citation: VerdictRef) => void) {}

  add(timed: TimedEvent): void {
    const { event, self } = timed;
    if (event.case === "died") {
      const { killer, skill, entity } = event.value;
      this.#waitingKills.push(() =>
        make("li", "", who(timed, killer), skillOf(timed, skill), "✕ ", who(timed, entity)),
      );
    } else if (event.case === "hit" && event.value.cast) {
      const { cast, victim } = event.value;
      if (self !== undefined && this.#onlyMine.checked && cast.caster !== self && victim !== self)
        return;
      this.#addVerdict(timed, cast, resultOf(event.value), victim);
    } else if (event.case === "castRefused" && event.value.cast) {
      this.#addVerdict(timed, event.value.cast, `refused: ${inWords(Refusal[event.value.reason])}`);
    } else if (event.case === "matchEnded") {
      const winner = timed.game.teams[event.value.winner - 1];
      notify(`The match is over: ${winner === undefined ? "it is a draw" : `${winner} has won`}.`);
    }
  }

  addViolation({ tick, player, entity, offence }: Violation, tickRate: number): void {
    this.#waiting.push(() => {
      const who = named(player || `#${String(entity)}`, colours.text);
      const row = make(
        "button",
        "violation",
        make("time", "", clockTime(Number(tick), tickRate)),
        make("span", "what", who),
        make("b", "", `violation: ${inWords(offence)}`),
      );
      row.disabled = true;
      return row;
    });
  }

  clear(): void {
    this.#waiting = [];
    this.#waitingKills = [];
    this.#list.replaceChildren();
    this.#kills.replaceChildren();
  }

  /** A few times a second. The list holds still under the mouse, so that a row can be clicked. */
  flush(): void {
    for (const row of this.#waitingKills
      .splice(0)
      .slice(-mostKills)
      .map((build) => build())) {
      this.#kills.append(row);
      setTimeout(() => row.remove(), killMs);
    }
    while (this.#kills.children.length > mostKills) this.#kills.firstElementChild?.remove();

    this.#waiting = this.#waiting.slice(-mostRows);
    if (this.#list.matches(":hover") && this.#list.children.length > 0) return;
    this.#list.prepend(
      ...this.#waiting
        .splice(0)
        .reverse()
        .map((build) => make("li", "", build())),
    );
    while (this.#list.children.length > mostRows) this.#list.lastElementChild?.remove();
  }

  #addVerdict(
    timed: TimedEvent,
    { caster, skill, sequence }: CastId,
    result: string,
    victim?: bigint,
  ): void {
    const { tick, game } = timed;
    this.#waiting.push(() => {
      const what = make("span", "what", who(timed, caster), skillOf(timed, skill));
      if (victim !== undefined) what.append(who(timed, victim));
      const row = make(
        "button",
        victim === undefined ? "refusal" : "hit",
        make("time", "", clockTime(tick, game.tickRate)),
        what,
        make("b", "", result),
      );
      // A hit on someone unseen cannot be told from any other.
      row.disabled = victim === 0n;
      row.onclick = () => {
        this.#list.querySelector("[aria-current]")?.removeAttribute("aria-current");
        row.ariaCurrent = "true";
        this.cite({ tick, caster, skill, sequence, victim: victim ?? 0n });
      };
      return row;
    });
  }
}
