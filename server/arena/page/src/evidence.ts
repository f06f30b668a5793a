// The panel that shows why one cast hit or was refused.
import { poseOf } from "riposte-client";
import { type VerdictRef, fetchCase } from "./api.js";
import { Camera } from "./camera.js";
import { byId, find, listFacts, make, messageOf, named } from "./dom.js";
import { drawFloor, drawScale } from "./floor.js";
import type { Case, Nearby, Strike } from "./generated/riposte/viewer/v1/viewer_pb.js";
import { colours } from "./looks.js";
import { cornersOf, drawLabel, drawLine, drawShape, drawWalls } from "./shapes.js";

const mostListed = 5;

function colourOf({ finding }: Nearby): string {
  if (finding === "hit" || finding === "in_range") return colours.good;
  return finding === "missed" || finding === "shielded" ? colours.bad : colours.dim;
}

/** The range is shown only where no area says more. */
function strikesOf(found: Case): Strike[] {
  const struck = found.strikes.filter(({ range, areas }) => !range && areas.length > 0);
  return struck.length > 0 ? struck : found.strikes;
}

/** Those that were hit come first, and then the nearest. */
const listed = (found: Case): Nearby[] =>
  strikesOf(found)
    .flatMap(({ nearby }) => nearby)
    .slice(0, mostListed);

function drawNearby(camera: Camera, nearby: Nearby, number: number): void {
  const { seen, now, finding } = nearby;
  if (!seen || !now) return;
  const colour = colourOf(nearby);
  const ghost = poseOf(seen.pose);
  if (finding !== "gone") {
    drawLine(camera, ghost, poseOf(now.pose), { colour, edge: 0.6 });
    drawShape(camera, now, { colour: colours.dim, fill: 0.75 });
  }
  drawShape(camera, seen, { colour, fill: 0.25, edge: 1, dashed: true });
  drawLabel(camera, String(number), camera.x(ghost), camera.y(ghost) + 4, colours.text);
}

function draw(camera: Camera, found: Case): void {
  const strikes = strikesOf(found);
  const areas = strikes.flatMap((strike) => strike.areas);
  const nearby = listed(found);
  const central = nearby.filter(
    (one) => one.finding === "hit" || strikes.some(({ range }) => range),
  );
  const bodies = [found.caster, ...central.flatMap(({ seen, now }) => [seen, now])];
  camera.fit(
    [...areas, ...bodies].flatMap((thing) => (thing ? cornersOf(thing) : [])),
    900,
  );

  drawFloor(camera);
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
  readonly #camera = new Camera(find("#exhibit", HTMLCanvasElement));
  #asked: VerdictRef | undefined;
  #shown: Case | undefined;

  constructor() {
    byId("close-evidence").onclick = () => this.close();
    new ResizeObserver(() => {
      if (this.#shown && this.#camera.canvas.clientWidth > 0) draw(this.#camera, this.#shown);
    }).observe(this.#camera.canvas);
  }

  close(): void {
    this.#asked = undefined;
    this.#panel.hidden = true;
  }

  async open(room: string, citation: VerdictRef): Promise<void> {
    this.#asked = citation;
    this.#say("Running that tick again…");
    try {
      const found = await fetchCase(room, citation);
      if (this.#asked === citation) this.#show(found);
    } catch (error) {
      if (this.#asked === citation) this.#say(`There is none to show: ${messageOf(error)}.`);
    }
  }

  #say(text: string): void {
    this.#panel.hidden = false;
    byId("case").hidden = true;
    byId("verified").textContent = "";
    byId("headline").textContent = text;
  }

  #show(found: Case): void {
    this.#say(found.headline);
    byId("case").hidden = false;
    byId("verified").textContent = found.verified
      ? "✓ Replayed bit for bit"
      : "The replay differs from the record";
    byId("verified").classList.toggle("doubt", !found.verified);
    byId("account").textContent = found.account;
    const strikes = strikesOf(found);
    listFacts(byId("facts"), {
      Tick: String(found.tick),
      "Rewound by": strikes[0] ? `${Math.round(strikes[0].rewoundMs)} ms` : "–",
      "Round trip and jitter": found.roundTripMs === undefined ? "–" : `${found.roundTripMs} ms`,
    });

    byId("findings").replaceChildren(
      ...listed(found).map((one) =>
        make("li", "", make("b", "", named(one.label, colourOf(one))), one.words),
      ),
    );
    draw(this.#camera, (this.#shown = found));
  }
}
