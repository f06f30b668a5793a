// Draws areas, bodies, walls and labels. Outlines are right and forward of their own poses.
import { type Area, type Body, type Pose, type Wall, poseOf } from "riposte-client";
import type { Camera, Spot } from "./camera.js";
import { colours } from "./looks.js";

export interface Paint {
  readonly colour: string;
  /** The opacities of its inside and its edge. */
  readonly fill?: number;
  readonly edge?: number;
  readonly dashed?: boolean;
}

type Ring = Spot[];
const radians = (angle: number): number => (angle * Math.PI) / 18_000;

function arc(radius: number, from: number, to: number, forward = 0): Ring {
  const steps = Math.ceil(Math.abs(to - from) / 500) + 1;
  return Array.from({ length: steps + 1 }, (_, i) => {
    const yaw = radians(from + ((to - from) * i) / steps);
    return { x: radius * Math.sin(yaw), z: forward + radius * Math.cos(yaw) };
  });
}

function fan(radius: number, inner: number, angle: number): Ring[] {
  const outside = arc(radius, -angle / 2, angle / 2);
  const inside = arc(inner, angle / 2, -angle / 2);
  if (angle < 36_000) return [[...outside, ...inside]];
  return inner > 0 ? [outside, inside] : [outside];
}

function rectangle(width: number, back: number, front: number): Ring[] {
  const x = width / 2;
  return [
    [
      { x: -x, z: back },
      { x, z: back },
      { x, z: front },
      { x: -x, z: front },
    ],
  ];
}

function ringsOf(shape: Area["shape"] | Body["shape"]): Ring[] {
  switch (shape.case) {
    case "circle":
      return fan(shape.value.radius, shape.value.innerRadius, 36_000);
    case "sector":
      return fan(shape.value.radius, shape.value.innerRadius, shape.value.angle);
    case "triangle": {
      const { side, angle } = shape.value;
      const [x, z] = [side * Math.sin(radians(angle / 2)), side * Math.cos(radians(angle / 2))];
      return [
        [
          { x: 0, z: 0 },
          { x, z },
          { x: -x, z },
        ],
      ];
    }
    case "rect":
      return rectangle(shape.value.width, 0, shape.value.length);
    case "capsule":
      return [
        [
          ...arc(shape.value.radius, -9000, 9000, shape.value.length),
          ...arc(shape.value.radius, 9000, 27_000),
        ],
      ];
    case "polygon":
      return [shape.value.points.map(({ right, forward }) => ({ x: right, z: forward }))];
    case "cylinder":
      return fan(shape.value.radius, 0, 36_000);
    case "box":
      return rectangle(shape.value.x, -shape.value.z / 2, shape.value.z / 2);
    case undefined:
      return fan(80, 0, 36_000);
  }
}

const outlines = new WeakMap<object, Path2D>();

function outlineOf(shape: Area["shape"] | Body["shape"]): Path2D {
  let outline = outlines.get(shape);
  if (outline) return outline;
  outlines.set(shape, (outline = new Path2D()));
  for (const ring of ringsOf(shape)) {
    const part = new Path2D();
    for (const { x, z } of ring) part.lineTo(x, z);
    part.closePath();
    outline.addPath(part);
  }
  return outline;
}

/** A spot that is right and forward of a pose, in the world. */
export function carried({ x, z }: Spot, owner: Pose): Spot {
  const [sin, cos] = [Math.sin(radians(owner.yaw)), Math.cos(radians(owner.yaw))];
  return { x: owner.x + x * cos + z * sin, z: owner.z + z * cos - x * sin };
}

export const cornersOf = (thing: Area | Body): Spot[] =>
  ringsOf(thing.shape)
    .flat()
    .map((spot) => carried(spot, poseOf(thing.pose)));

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
export function drawShape(camera: Camera, thing: Area | Body, ink: Paint, owner?: Pose): void {
  const local = poseOf(thing.pose);
  const pose = owner ? { ...local, ...carried(local, owner), yaw: local.yaw + owner.yaw } : local;
  const path = new Path2D();
  path.addPath(outlineOf(thing.shape), camera.frameOf(pose));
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
  if (shape.case === "box") {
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

export function drawLine(camera: Camera, from: Spot, to: Spot, ink: Paint): void {
  const path = new Path2D();
  path.moveTo(camera.x(from), camera.y(from));
  path.lineTo(camera.x(to), camera.y(to));
  paint(camera, path, ink);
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
