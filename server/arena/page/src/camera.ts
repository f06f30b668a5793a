// Maps the ground, in millimetres, to a canvas. x runs to the right, and z up.
import type { Pose } from "riposte-client";

export interface Spot {
  readonly x: number;
  readonly z: number;
}

export class Camera {
  center: Spot = { x: 0, z: 0 };
  /** Pixels in a millimetre. */
  scale = 0.034;
  width = 1;
  height = 1;
  readonly pen: CanvasRenderingContext2D;

  constructor(readonly canvas: HTMLCanvasElement) {
    const pen = canvas.getContext("2d", { alpha: false });
    if (!pen) throw new Error("this browser cannot draw on a canvas");
    this.pen = pen;
  }

  /** Matches the canvas to its size on the page, and fills it. */
  clear(colour: string): void {
    const { canvas, pen } = this;
    [this.width, this.height] = [canvas.clientWidth, canvas.clientHeight];
    const [width, height] = [
      Math.round(this.width * devicePixelRatio),
      Math.round(this.height * devicePixelRatio),
    ];
    if (canvas.width !== width || canvas.height !== height)
      Object.assign(canvas, { width, height });
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    pen.fillStyle = colour;
    pen.fillRect(0, 0, this.width, this.height);
  }

  x(spot: Pick<Spot, "x">): number {
    return this.width / 2 + (spot.x - this.center.x) * this.scale;
  }

  y(spot: Pick<Spot, "z">): number {
    return this.height / 2 - (spot.z - this.center.z) * this.scale;
  }

  spotAt(x: number, y: number): Spot {
    return {
      x: this.center.x + (x - this.width / 2) / this.scale,
      z: this.center.z - (y - this.height / 2) / this.scale,
    };
  }

  /** `margin` is in pixels. */
  shows(spot: Spot, margin: number): boolean {
    return (
      Math.abs(this.x(spot) - this.width / 2) < this.width / 2 + margin &&
      Math.abs(this.y(spot) - this.height / 2) < this.height / 2 + margin
    );
  }

  /** From right and forward of a pose, to pixels. */
  frameOf(pose: Pose): DOMMatrix {
    const radians = (pose.yaw * Math.PI) / 18_000;
    const [sin, cos] = [Math.sin(radians) * this.scale, Math.cos(radians) * this.scale];
    return new DOMMatrix([cos, sin, sin, -cos, this.x(pose), this.y(pose)]);
  }

  /** The spot under that pixel stays where it is. */
  zoom(factor: number, x: number, y: number): void {
    const before = this.spotAt(x, y);
    this.scale = Math.min(Math.max(this.scale * factor, 1e-7), 0.5);
    const after = this.spotAt(x, y);
    this.center = { x: this.center.x + before.x - after.x, z: this.center.z + before.z - after.z };
  }

  /** `margin` is in millimetres. */
  fit(spots: readonly Spot[], margin: number): void {
    if (spots.length === 0) return;
    const [left, right, near, far] = spots.reduce<[number, number, number, number]>(
      ([a, b, c, d], { x, z }) => [Math.min(a, x), Math.max(b, x), Math.min(c, z), Math.max(d, z)],
      [Infinity, -Infinity, Infinity, -Infinity],
    );
    this.center = { x: (left + right) / 2, z: (near + far) / 2 };
    this.scale =
      0.94 *
      Math.min(
        this.canvas.clientWidth / (right - left + 2 * margin),
        this.canvas.clientHeight / (far - near + 2 * margin),
      );
  }
}
