// Draws areas, bodies, walls and labels.
import { type Area, type Body, type Pose, type Wall, poseOf } from "riposte-client";
import type { Camera, Spot } from "./camera.js";
import { colours } from "./looks.js";
import { carried, outlineOf, ringsOf } from "./outlines.js";

/** With a cast's pitch, if it has one. */
export type Placement = Pose & { readonly pitch?: number };

export interface Paint {
  readonly colour: string;
  /** The opacities of its inside and its edge. */
  readonly fill?: number;
  readonly edge?: number;
  readonly dashed?: boolean;
}

export function paint(
  { pen }: Camera,
  path: Path2D,
  { colour, fill = 0, edge = 0, dashed }: Paint,
): void {
  pen.fillStyle = pen.strokeStyle = colour;
  pen.lineWidth = 1.5;
  pen.globalAlpha = fill;
  if (fill > 0) pen.fill(path, "evenodd");
  pen.globalAlpha = edge;
  if (dashed) pen.setLineDash([5, 4]);
  if (edge > 0) pen.stroke(path);
  if (dashed) pen.setLineDash([]);
  pen.globalAlpha = 1;
}

/** With no owner, its pose is in the world. */
export function drawShape(camera: Camera, thing: Area | Body, ink: Paint, owner?: Placement): void {
  const local = poseOf(thing.pose);
  const pose = owner ? { ...local, ...carried(local, owner), yaw: local.yaw + owner.yaw } : local;
  const path = new Path2D();
  path.addPath(outlineOf(thing, owner?.pitch), camera.frameOf(pose));
  paint(camera, path, ink);
}

/** A hairline, which is far cheaper than `drawShape`. */
export function sketchBody(
  camera: Camera,
  { shape, pose }: Body,
  colour: string,
  owner: Pose,
): void {
  const { pen, scale } = camera;
  const local = poseOf(pose);
  const at = { ...local, ...carried(local, owner), yaw: local.yaw + owner.yaw };
  pen.strokeStyle = colour;
  pen.lineWidth = 1 / devicePixelRatio;
  pen.beginPath();
  if (shape.case === "box" || shape.case === "capsule") {
    for (const corner of ringsOf(shape)
      .flat()
      .map((spot) => carried(spot, at)))
      pen.lineTo(camera.x(corner), camera.y(corner));
    pen.closePath();
  } else {
    pen.arc(camera.x(at), camera.y(at), (shape.value?.radius ?? 0) * scale, 0, 2 * Math.PI);
  }
  pen.stroke();
}

/** `radius` is in pixels. */
export function drawRing(camera: Camera, at: Spot, radius: number, ink: Paint): void {
  const path = new Path2D();
  path.arc(camera.x(at), camera.y(at), radius, 0, 2 * Math.PI);
  paint(camera, path, ink);
}

/** Through those spots, in pixels. */
export function pathThrough(camera: Camera, spots: readonly Spot[]): Path2D {
  const path = new Path2D();
  for (const spot of spots) path.lineTo(camera.x(spot), camera.y(spot));
  return path;
}

export function drawLine(camera: Camera, from: Spot, to: Spot, ink: Paint): void {
  paint(camera, pathThrough(camera, [from, to]), ink);
}

/** Where a ray or a sphere met a body. */
export function drawImpact(camera: Camera, at: Spot): void {
  drawRing(camera, at, 3.5, { colour: colours.text, fill: 1 });
}

export function drawWalls(camera: Camera, walls: readonly Wall[]): void {
  const { pen } = camera;
  pen.strokeStyle = colours.wall;
  pen.lineCap = pen.lineJoin = "round";
  for (const { points, thickness } of walls) {
    pen.lineWidth = Math.max(thickness * camera.scale, 2);
    pen.beginPath();
    // The first point comes twice, and a little apart, so that a pillar is drawn too.
    if (points[0]) pen.moveTo(camera.x(points[0]) + 0.01, camera.y(points[0]));
    for (const point of points) pen.lineTo(camera.x(point), camera.y(point));
    pen.stroke();
  }
  pen.lineCap = "butt";
}

/** Centred on that pixel. */
export function drawLabel(
  { pen }: Camera,
  text: string,
  x: number,
  y: number,
  colour: string,
  size = 11,
): void {
  pen.font = `600 ${size}px Inter, system-ui, sans-serif`;
  pen.textAlign = "center";
  pen.lineJoin = "round";
  pen.lineWidth = 3;
  pen.strokeStyle = colours.ground;
  pen.fillStyle = colour;
  const shown = text.length > 28 ? `${text.slice(0, 27)}…` : text;
  pen.strokeText(shown, x, y);
  pen.fillText(shown, x, y);
}
