// Looks players up across all of the journal's rooms, and shows one's case.
import { fetchCase, fetchCaseFile, fetchPlayers } from "./api.js";
import { byId, find, listFacts, make, messageOf, showSvg, write } from "./dom.js";
import type { Case, Mark, Players } from "./generated/riposte/viewer/v1/viewer_pb.js";
import { type State, addressOf, change, state } from "./state.js";
import { classOf } from "./timeline.js";

export function linkTo(view: Partial<State>, ...content: (Node | string)[]): HTMLAnchorElement {
  const link = make("a", "", ...content);
  link.href = addressOf(view);
  return link;
}

function rowOf(mark: Mark, player: string): HTMLElement {
  const place = { player, room: mark.instance, result: mark.result };
  const room = make("bdi", "", mark.room);
  room.title = mark.instance;
  return make(
    "li",
    classOf(mark),
    linkTo({ mode: "players", ...place }, mark.words),
    make(
      "span",
      "hint",
      `score ${mark.score.toFixed(1)} · `,
      room,
      ` · ${mark.time.slice(0, 19).replace("T", " ")}`,
    ),
    linkTo({ mode: "replay", tick: Number(mark.tick), ...place }, "replay"),
  );
}

export class CasePanel {
  readonly #search = find("#search input", HTMLInputElement);
  #shownFor = "";

  constructor() {
    byId("search").onsubmit = (event) => {
      event.preventDefault();
      this.#shownFor = "";
      const search = this.#search.value.trim();
      change({ search: search || undefined, player: undefined, result: undefined }, "step");
    };
    byId("export").onclick = () => void this.#export();
  }

  follow(): void {
    const { mode, player, search = "" } = state;
    const key = mode === "players" ? JSON.stringify([player, search]) : "";
    if (key === this.#shownFor) return;
    this.#shownFor = key;
    if (mode !== "players") return;
    this.#search.value = search;
    byId("ranking").hidden = byId("case").hidden = true;
    write(byId("case-status"), "Reading the journal…");
    void (player === undefined ? fetchPlayers(search) : fetchCase(player))
      .catch(messageOf)
      .then((found) => {
        if (key !== this.#shownFor) return;
        write(byId("case-status"), typeof found === "string" ? `Nothing to show: ${found}.` : "");
        if (typeof found === "string") return;
        if (!("players" in found)) showCase(found);
        else if (search === "" || found.players.length !== 1) showPlayers(found);
        else change({ player: found.players[0]?.player });
      });
  }

  async #export(): Promise<void> {
    const { player = "" } = state;
    write(byId("case-status"), "Gathering the evidence…");
    const file = await fetchCaseFile(player).catch(messageOf);
    write(byId("case-status"), typeof file === "string" ? `It cannot be exported: ${file}.` : "");
    if (typeof file === "string") return;
    const link = make("a", "");
    link.href = URL.createObjectURL(file);
    link.download = `case-${player.replace(/[^\p{L}\p{N}-]+/gu, "_")}.html`;
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  }
}

function showPlayers({ players, leftOut }: Players): void {
  byId("ranking").hidden = players.length === 0;
  if (players.length === 0) write(byId("case-status"), "No player has that in its id or name.");
  if (leftOut > 0) write(byId("case-status"), `${String(leftOut)} more are left out.`);
  find("#ranking tbody", HTMLElement).replaceChildren(
    ...players.map(({ player, name, violations, peakScore, hitRate, rewindMs, rooms }) =>
      make(
        "tr",
        "",
        ...[
          linkTo({ mode: "players", room: state.room, player }, make("bdi", "", player)),
          make("bdi", "", name),
          String(violations),
          peakScore.toFixed(1),
          `${(100 * hitRate).toFixed(0)}%`,
          `${rewindMs.toFixed(0)} ms`,
          String(rooms),
        ].map((cell) => make("td", "", cell)),
      ),
    ),
  );
}

function showCase({ player, title, facts, svg, worst, violations }: Case): void {
  byId("case").hidden = false;
  write(byId("case-title"), title);
  listFacts(
    byId("case-facts"),
    facts.map(({ heading, words }) => [heading, words]),
  );
  showSvg(find("#charts", HTMLImageElement), svg);
  byId("offences").hidden = violations.length === 0;
  byId("worst").replaceChildren(...worst.map((mark) => rowOf(mark, player)));
  byId("violations").replaceChildren(...violations.map((mark) => rowOf(mark, player)));
}
