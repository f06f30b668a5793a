// The player's health, resources and cooldowns.
import type { Session } from "riposte-client";
import { byId, make, write } from "./dom.js";
import { spaced } from "./looks.js";

function fill(element: HTMLElement, share: number): void {
  element.style.setProperty("--share", `${Math.round(100 * Math.min(share, 1))}%`);
}

/** The ticks until that slot of the kit is off cooldown. */
export const waitOf = (session: Session, slot: number): number =>
  Math.max(Number(session.kit.skills[slot]?.ready ?? 0n) - session.tick, 0);

export class SkillBar {
  readonly #slots: { button: HTMLElement; name: HTMLElement; state: HTMLElement }[] = [];
  readonly #bars: HTMLElement[] = [];
  #propertiesShown = "";

  constructor(readonly pick: (slot: number) => void) {}

  close(): void {
    byId("skills").replaceChildren();
    byId("pools").replaceChildren();
    byId("properties").replaceChildren();
  }

  show(session: Session, picked: number): void {
    const { game, kit } = session;
    for (const { button } of this.#slots.splice(kit.skills.length)) button.remove();
    for (const [i, { skill, rank, affordable, charges }] of kit.skills.entries()) {
      const { button, name, state } = (this.#slots[i] ??= this.#addSlot(i));
      const wait = waitOf(session, i);
      let words = charges > 1 ? `${charges} charges` : "ready";
      if (!affordable) words = "too costly";
      if (wait > 0) words = `${(wait / game.tickRate).toFixed(1)} s`;
      write(name, spaced(game.skills[skill]?.name ?? ""));
      write(state, rank === 0 ? "not learnt" : words);
      fill(button, wait / Math.max(Number(game.skills[skill]?.cooldownTicks ?? 0n), 1));
      button.ariaPressed = String(i === picked);
    }

    this.#showProperties(session.entities.get(session.id)?.properties ?? []);
    const { health = 0n, maxHealth = 1n } = session.entities.get(session.id)?.condition ?? {};
    const pools = kit.pools.map(({ resource, amount, max }) => ({
      name: game.resources[resource],
      amount,
      max,
    }));
    for (const [i, { name = "", amount, max }] of [
      { name: "health", amount: health, max: maxHealth },
      ...pools,
    ].entries()) {
      const bar = (this.#bars[i] ??= byId("pools").appendChild(make("div", "")));
      write(bar, `${name} ${String(amount)} / ${String(max)}`);
      fill(bar, Number(amount) / Math.max(Number(max), 1));
    }
  }

  /** Such as gold and a level. An objective is for bots. */
  #showProperties(properties: Iterable<[string, string]>): void {
    const shown = [...properties].filter(([name]) => name !== "objective").sort();
    if (this.#propertiesShown === JSON.stringify(shown)) return;
    this.#propertiesShown = JSON.stringify(shown);
    byId("properties").replaceChildren(
      ...shown.map(([name, value]) => make("span", "", `${spaced(name)} `, make("b", "", value))),
    );
  }

  #addSlot(slot: number): { button: HTMLElement; name: HTMLElement; state: HTMLElement } {
    const [name, state] = [make("b", ""), make("small", "")];
    const button = make(
      "button",
      "",
      make("kbd", "", slot < 9 ? String(slot + 1) : "·"),
      name,
      state,
    );
    button.onclick = () => {
      this.pick(slot);
      button.blur(); // Or the key that guards would press it again.
    };
    byId("skills").append(button);
    return { button, name, state };
  }
}
