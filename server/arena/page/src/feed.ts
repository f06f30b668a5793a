// The list of verdicts, and the kill feed.
import { type CastId, type Hit, Refusal } from "riposte-client";
import type { Citation } from "./api.js";
import { byId, make, named, notify } from "./dom.js";
import { resultOf } from "./flashes.js";
import type { Mark } from "./generated/riposte/viewer/v1/viewer_pb.js";
import { clockTime, colours, inWords, nameOf, spaced, teamColour } from "./looks.js";
import type { TimedEvent } from "./scene.js";
import { state } from "./state.js";
import { classOf } from "./timeline.js";

const mostRows = 60;
const mostKills = 5;
const killMs = 6000;

function who({ game, entities }: TimedEvent, id: bigint): HTMLElement {
  const entity = entities.get(id);
  if (entity) return named(nameOf(game, entity), teamColour(game, entity.condition.team));
  return named(id === 0n ? "someone" : `#${String(id)}`, colours.dim);
}

/** A hit of no skill comes from a status, a script or the backend. */
function causeOf({ game }: TimedEvent, skill: number, hit?: Hit): HTMLElement {
  const verb = hit && hit.healing > hit.damage ? "heals" : "hits";
  const name = game.statuses[hit?.status ?? -1] ?? game.skills[skill]?.name ?? verb;
  return make("span", "skill", spaced(name));
}

export class Feed {
  readonly #list = byId("feed");
  readonly #kills = byId("kills");
  /** Rows are made only if they are still among the latest when the list is next brought up to date. */
  #waiting: (() => HTMLElement)[] = [];
  #waitingKills: (() => HTMLElement)[] = [];
  /** How many verdicts of the latest tick have looked alike, by what names them. */
  #alike = { tick: 0, counts: new Map<string, number>() };

  constructor(readonly cite: (citation: Citation) => void) {}

  /** What is `recalled` happened a while ago, and is only listed. */
  add(timed: TimedEvent, age: "fresh" | "recalled" = "fresh"): void {
    const { event, self } = timed;
    if (event.case === "died" && age === "fresh") {
      const { killer, skill, entity } = event.value;
      const citation = { tick: timed.tick, victim: entity, death: 1 } as const;
      this.#waitingKills.push(() =>
        make(
          "li",
          "",
          this.#button(
            "",
            citation,
            who(timed, killer),
            causeOf(timed, skill),
            "✕ ",
            who(timed, entity),
          ),
        ),
      );
    } else if (event.case === "hit" && event.value.cast) {
      const { cast, victim } = event.value;
      if (self !== undefined && state.onlyMine && cast.caster !== self && victim !== self) return;
      this.#addVerdict(timed, cast, resultOf(event.value), event.value);
    } else if (event.case === "castRefused" && event.value.cast) {
      this.#addVerdict(timed, event.value.cast, `refused: ${inWords(Refusal[event.value.reason])}`);
    } else if (event.case === "matchEnded") {
      const winner = timed.game.teams[event.value.winner - 1];
      const own = timed.entities.get(self ?? 0n)?.condition.team;
      let words = winner === undefined ? "It is a draw." : `The ${winner} team has won.`;
      if (winner !== undefined && own)
        words = `${own === event.value.winner ? "Victory!" : "Defeat."} ${words}`;
      notify(`The match is over. ${words}`);
    }
  }

  addMark(mark: Mark, time: string): void {
    this.#waiting.push(() =>
      this.#button(
        classOf(mark),
        mark.kind === "restart" || mark.kind === "patch" ? undefined : { result: mark.result },
        make("time", "", time),
        make("span", "what", named(mark.name, colours.text), make("span", "skill", mark.words)),
        make("b", "", mark.score > 0 ? `score ${mark.score.toFixed(1)}` : ""),
      ),
    );
  }

  clear(): void {
    this.#waiting = [];
    this.#waitingKills = [];
    this.#alike.counts.clear();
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

  #button(
    className: string,
    citation: Citation | undefined,
    ...content: (Node | string)[]
  ): HTMLElement {
    const row = make("button", className, ...content);
    row.disabled = !citation;
    row.title = row.textContent;
    row.onclick = () => {
      this.#list.querySelector("[aria-current]")?.removeAttribute("aria-current");
      row.ariaCurrent = "true";
      row.blur(); // Or the key that guards would press it again.
      if (citation) this.cite(citation);
    };
    return row;
  }

  #addVerdict(
    timed: TimedEvent,
    { caster, skill, sequence }: CastId,
    result: string,
    hit?: Hit,
  ): void {
    const { tick, game } = timed;
    const { victim = 0n, damage = 0n } = hit ?? {};
    if (this.#alike.tick !== tick) this.#alike = { tick, counts: new Map() };
    // The server takes a caster or a sequence of 0 to fit any, so those count all the others too.
    const keyOf = (...names: bigint[]): string => [skill, victim, damage, ...names].join();
    const earlier = this.#alike.counts.get(keyOf(caster, sequence)) ?? 0;
    for (const key of new Set([
      keyOf(caster, sequence),
      keyOf(caster, 0n),
      keyOf(0n, sequence),
      keyOf(0n, 0n),
    ]))
      this.#alike.counts.set(key, (this.#alike.counts.get(key) ?? 0) + 1);

    this.#waiting.push(() => {
      const what = make("span", "what", who(timed, caster), causeOf(timed, skill, hit));
      if (hit) what.append(who(timed, victim));
      return this.#button(
        hit ? "hit" : "refusal",
        // A hit on someone unseen cannot be told from any other.
        hit && victim === 0n
          ? undefined
          : { tick, caster, skill, sequence, victim, damage, earlier },
        make("time", "", clockTime(tick, game.tickRate)),
        what,
        make("b", "", result),
      );
    });
  }
}
