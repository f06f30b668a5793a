// Draws a cast from the side, as the server has cut it.
import type { Camera } from "./camera.js";
import { drawScale } from "./backdrop.js";
import type { SideView, SideView_Outline } from "./generated/riposte/viewer/v1/viewer_pb.js";
import { colourOfFinding, colours } from "./looks.js";
import { type Paint, drawImpact, paint, pathThrough } from "./shapes.js";

export function drawSideView(camera: Camera, view: SideView): void {
  const draw = (outlines: (SideView_Outline | undefined)[], ink: Paint): void => {
    for (const outline of outlines) {
      const path = pathThrough(camera, outline?.spots ?? []);
      if (ink.fill) path.closePath();
      paint(camera, path, ink);
    }
  };
  camera.fit(view.extent?.spots ?? [], 500);
  camera.clear(colours.ground);
  draw(view.areas, {
    colour: colours.accent,
    fill: view.areas.length > 3 ? 0.05 : 0.16,
    edge: 0.9,
  });
  draw([...view.solids, ...view.floors], { colour: colours.edge, edge: 1 });
  draw(view.walls, { colour: colours.wall, fill: 1, edge: 1 });
  draw([view.caster], { colour: colours.accent, fill: 1 });
  draw([view.sight], { colour: colours.text, edge: 0.7, dashed: true });
  draw([view.now], { colour: colours.dim, fill: 0.75 });
  draw([view.seen], { colour: colourOfFinding(view.finding), fill: 0.25, edge: 1, dashed: true });
  if (view.impact) drawImpact(camera, view.impact);
  drawScale(camera, camera.height - 14);
}
