// What is left of the path that the server gave the player.
import type { Position } from "riposte-client";

export class Route {
  waypoints: Position[] = [];
  /** Where the present leg began. */
  #from: Position = { x: 0, y: 0, z: 0 };

  start(from: Position, waypoints: readonly Position[]): void {
    [this.#from, this.waypoints] = [from, [...waypoints]];
  }

  stop(): void {
    this.waypoints = [];
  }

  /** Drops each waypoint that the player has gone past, or is within `stride` of. */
  follow(at: Position, stride: number): void {
    for (let next = this.waypoints[0]; next; next = this.waypoints[0]) {
      const [x, z] = [next.x - at.x, next.z - at.z];
      const ahead = x * (next.x - this.#from.x) + z * (next.z - this.#from.z) > 0;
      if (ahead && Math.hypot(x, z) > stride) return;
      this.#from = next;
      this.waypoints.shift();
    }
  }
}
