// The panel that shows the evidence of one cast, violation or ruling.
import { poseOf } from "riposte-client";
import type { MapIndex } from "riposte-client/internal";
import { type Citation, fetchEvidence } from "./api.js";
import { linkTo } from "./case_panel.js";
import { Camera } from "./camera.js";
import { byId, find, listFacts, make, messageOf, named, showSvg } from "./dom.js";
import { drawBackdrop, drawScale } from "./backdrop.js";
import type { Evidence, Nearby, Strike } from "./generated/riposte/viewer/v1/viewer_pb.js";
import { colourOfFinding, colours } from "./looks.js";
import { MapLayer } from "./map_layer.js";
import { loadMap } from "./maps.js";
import { cornersOf } from "./outlines.js";
import { drawImpact, drawLabel, drawLine, drawShape, drawWalls } from "./shapes.js";
import { drawSideView } from "./side_view.js";
import { change, state } from "./state.js";

const mostListed = 5;

/** The range is shown only where no area says more. */
function strikesOf(found: Evidence): Strike[] {
  const struck = found.strikes.filter(({ range, areas }) => !range && areas.length > 0);
  return struck.length > 0 ? struck : found.strikes;
}

const viewKey = (result?: bigint): string => [state.mode, state.room, result].join();

/** The victim who was asked about comes first, then others who were hit, and then the nearest. */
const listed = (found: Evidence): Nearby[] =>
  strikesOf(found)
    .flatMap(({ nearby }) => nearby)
    .slice(0, mostListed);

function drawNearby(camera: Camera, nearby: Nearby, number: number): void {
  const { seen, now, claimed, finding, impact } = nearby;
  if (!seen || !now) return;
  const colour = colourOfFinding(finding);
  const ghost = poseOf(seen.pose);
  if (finding !== "gone") {
    drawLine(camera, ghost, poseOf(now.pose), { colour, edge: 0.6 });
    drawShape(camera, now, { colour: colours.dim, fill: 0.75 });
  }
  if (claimed)
    drawShape(camera, claimed, { colour: colours.path, fill: 0.15, edge: 1, dashed: true });
  drawShape(camera, seen, { colour, fill: 0.25, edge: 1, dashed: true });
  if (impact) drawImpact(camera, impact);
  drawLabel(camera, String(number), camera.x(ghost), camera.y(ghost) + 4, colours.text);
}

function draw(layer: MapLayer, found: Evidence, map?: MapIndex): void {
  const { camera } = layer;
  const strikes = strikesOf(found);
  const areas = strikes.flatMap((strike) => strike.areas);
  const nearby = listed(found);
  // A ray can run far beyond all that it passed.
  const cut = nearby.length > 0 && areas.every(({ shape }) => shape.case === "ray");
  const central = nearby.filter(
    (one) => cut || one.finding === "hit" || strikes.some(({ range }) => range),
  );
  const bodies = [
    found.caster,
    ...central.flatMap(({ seen, now, claimed }) => [seen, now, claimed]),
  ];
  camera.fit(
    [...(cut ? [] : areas), ...bodies].flatMap((thing) => (thing ? cornersOf(thing) : [])),
    900,
  );

  drawBackdrop(camera);
  if (map) layer.draw(map, found.ceiling);
  for (const area of areas)
    drawShape(camera, area, {
      colour: colours.accent,
      fill: areas.length > 3 ? 0.05 : 0.16,
      edge: 0.9,
    });
  drawWalls(camera, found.walls);
  if (found.caster) {
    const at = poseOf(found.caster.pose);
    drawShape(camera, found.caster, { colour: colours.accent, fill: 1 });
    drawLabel(
      camera,
      found.casterLabel,
      camera.x(at),
      camera.y(at) + 16 + 450 * camera.scale,
      colours.accent,
    );
  }
  for (const [i, one] of [...nearby.entries()].reverse()) drawNearby(camera, one, i + 1);
  drawScale(camera, camera.height - 14);
}

export class EvidencePanel {
  readonly #panel = byId("evidence");
  readonly #above = new MapLayer(new Camera(find("#exhibit", HTMLCanvasElement)));
  readonly #side = new Camera(find("#side-view", HTMLCanvasElement));
  #asked: Citation | undefined;
  /** The view that the panel stands for. */
  #shownFor = "";
  #shown: { found: Evidence; map?: MapIndex } | undefined;

  constructor() {
    byId("close-evidence").onclick = () => {
      this.#shownFor = "";
      change({ result: undefined });
    };
    new ResizeObserver(() => this.#draw()).observe(this.#above.camera.canvas);
  }

  /** Shows the result that the page's state names. */
  follow(): void {
    const { result } = state;
    if (this.#shownFor === viewKey(result)) return;
    this.#shownFor = viewKey(result);
    this.#asked = undefined;
    this.#panel.hidden = true;
    if (result !== undefined) void this.open({ result });
  }

  async open(citation: Citation): Promise<void> {
    const { room = "" } = state;
    this.#asked = citation;
    this.#say("Running that tick again…");
    try {
      const found = await fetchEvidence(room, citation);
      const map = await loadMap(found.map, { room, tick: Number(found.tick) });
      if (this.#asked !== citation) return;
      this.#show(found, map);
      this.#shownFor = viewKey(found.result);
      change({ result: found.result });
    } catch (error) {
      if (this.#asked === citation) this.#say(`There is none to show: ${messageOf(error)}.`);
    }
  }

  #say(text: string): void {
    this.#panel.hidden = false;
    byId("findings-body").hidden = true;
    byId("verified").textContent = "";
    byId("headline").textContent = text;
  }

  #show(found: Evidence, map?: MapIndex): void {
    this.#say(found.headline);
    byId("findings-body").hidden = false;
    byId("verified").textContent = found.verified
      ? "✓ Replayed bit for bit"
      : "The replay differs from the record";
    byId("verified").classList.toggle("doubt", !found.verified);
    byId("account").textContent = found.account;
    const { player } = found;
    // Leaving Play would take its player out of the room.
    const link = linkTo(
      { mode: "players", room: state.room, player },
      "The case of ",
      make("bdi", "", player),
    );
    if (state.mode === "play") link.target = "_blank";
    byId("to-case").replaceChildren(...(player === "" ? [] : [link]));
    showSvg(find("#picture", HTMLImageElement), found.svg);
    listFacts(
      byId("sheet"),
      found.facts.map(({ heading, words }) => [heading, words]),
    );
    byId("cast").hidden = found.svg !== "";
    this.#shown = undefined;
    if (found.svg === "") this.#showCast(found, map);
  }

  #showCast(found: Evidence, map?: MapIndex): void {
    const strikes = strikesOf(found);
    listFacts(byId("facts"), [
      ["Tick", String(found.tick)],
      ["Rewound by", strikes[0] ? `${Math.round(strikes[0].rewoundMs)} ms` : "–"],
      ["Round trip and jitter", found.roundTripMs === undefined ? "–" : `${found.roundTripMs} ms`],
    ]);
    const all = strikes.flatMap(({ nearby }) => nearby);
    const hits = all.filter(({ finding }) => finding === "hit").length;
    byId("unlisted").textContent =
      all.length > mostListed
        ? `It hit ${hits}. The whole account lists ${all.length - mostListed} more nearby.`
        : "";
    byId("claimed-key").hidden = !all.some(({ claimed }) => claimed);

    byId("findings").replaceChildren(
      ...listed(found).map((one) =>
        make("li", "", make("b", "", named(one.label, colourOfFinding(one.finding))), one.words),
      ),
    );
    byId("side").hidden = !found.side;
    byId("side-target").textContent = found.side?.label ?? "";
    this.#shown = { found, map };
    this.#draw();
  }

  #draw(): void {
    if (!this.#shown || this.#above.camera.canvas.clientWidth === 0) return;
    const { found, map } = this.#shown;
    draw(this.#above, found, map);
    if (found.side) drawSideView(this.#side, found.side);
  }
}
