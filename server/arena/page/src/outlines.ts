// The outlines of areas and bodies from above, right and forward of their own poses.
import { type Area, type Body, type Pose, poseOf } from "riposte-client";
import type { Spot } from "./camera.js";

type Ring = Spot[];
const radians = (angle: number): number => (angle * Math.PI) / 18_000;

function arc(radius: number, from: number, to: number): Ring {
  const steps = Math.ceil(Math.abs(to - from) / 500) + 1;
  return Array.from({ length: steps + 1 }, (_, i) => {
    const yaw = radians(from + ((to - from) * i) / steps);
    return { x: radius * Math.sin(yaw), z: radius * Math.cos(yaw) };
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

/** All within a radius of the line from the origin to `to`. */
function stadium(to: Spot, radius: number): Ring[] {
  const yaw = (Math.atan2(to.x, to.z) * 18_000) / Math.PI;
  const far = arc(radius, yaw - 9000, yaw + 9000).map(({ x, z }) => ({ x: x + to.x, z: z + to.z }));
  return [[...far, ...arc(radius, yaw + 9000, yaw + 27_000)]];
}

export function ringsOf(shape: Area["shape"] | Body["shape"], pitch = 0): Ring[] {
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
    case "ray":
      // Even one of no width must show.
      return stadium(
        { x: 0, z: shape.value.length * Math.cos(radians(pitch)) },
        Math.max(shape.value.radius, 5),
      );
    case "capsule": {
      const { value } = shape;
      const to = "length" in value ? { x: 0, z: value.length } : value.to;
      return stadium(to ?? { x: 0, z: 0 }, value.radius);
    }
    case "polygon":
      return [shape.value.points.map(({ right, forward }) => ({ x: right, z: forward }))];
    case "sphere":
    case "cylinder":
      return fan(shape.value.radius, 0, 36_000);
    case "box":
      return rectangle(shape.value.x, -shape.value.z / 2, shape.value.z / 2);
    case undefined:
      return fan(80, 0, 36_000);
  }
}

const pitchOf = (thing: Area | Body): number => ("pitch" in thing ? thing.pitch : 0);

const outlines = new WeakMap<object, Path2D>();

/** `pitch` is a cast's, which adds to an area's own. */
export function outlineOf(thing: Area | Body, pitch = 0): Path2D {
  const { shape } = thing;
  let outline = shape.case === "ray" ? undefined : outlines.get(shape);
  if (outline) return outline;
  outlines.set(shape, (outline = new Path2D()));
  for (const ring of ringsOf(shape, pitch + pitchOf(thing))) {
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
  ringsOf(thing.shape, pitchOf(thing))
    .flat()
    .map((spot) => carried(spot, poseOf(thing.pose)));
