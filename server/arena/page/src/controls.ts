// The keyboard and the mouse, as a player's wishes.
import { bearing } from "riposte-client";
import type { Camera, Spot } from "./camera.js";

export interface Click {
  /** The skill that was picked then. */
  readonly slot: number;
  readonly at: Spot;
  /** Where the button was let go, for a skill that waits for that. */
  readonly draggedTo?: Spot;
}

export interface Goal {
  readonly at: Spot;
  /** It is an order to the player's summons. */
  readonly summons: boolean;
}

export class Controls {
  /** The picked skill's place in the kit. */
  slot = 0;
  readonly #held = new Set<string>();
  #pointer = { x: 0, y: 0 };
  #click: Click | undefined;
  #pressedAt: Spot | undefined;
  #goal: Goal | undefined;
  #tappedStop = false;
  #tappedJump = false;

  constructor(
    readonly camera: Camera,
    signal: AbortSignal,
    /** Whether that slot's skill is aimed by a drag. */
    drags: (slot: number) => boolean,
  ) {
    const { canvas } = camera;
    const point = ({ offsetX, offsetY }: PointerEvent): void => {
      this.#pointer = { x: offsetX, y: offsetY };
    };
    this.#pointer = { x: camera.width / 2, y: 0 };
    addEventListener("keydown", (event) => this.#press(event), { signal });
    addEventListener("keyup", ({ code }) => this.#held.delete(code), { signal });
    addEventListener("blur", () => this.#held.clear(), { signal });
    canvas.addEventListener("contextmenu", (event) => event.preventDefault(), { signal });
    canvas.addEventListener("pointermove", point, { signal });
    canvas.addEventListener(
      "pointerdown",
      (event) => {
        point(event);
        const { slot, cursor } = this;
        if (event.button === 0 && drags(slot)) this.#pressedAt = cursor;
        else if (event.button === 0) this.#click = { slot, at: cursor };
        if (event.button === 2) this.order(cursor);
      },
      { signal },
    );
    const release = (): void => {
      if (this.#pressedAt)
        this.#click = { slot: this.slot, at: this.#pressedAt, draggedTo: this.cursor };
      this.#pressedAt = undefined;
    };
    canvas.addEventListener("pointerup", release, { signal });
  }

  /** A yaw, unless it stands still. */
  get walk(): number | undefined {
    const pressed = (...codes: string[]): number =>
      Number(codes.some((code) => this.#held.has(code)));
    const x = pressed("KeyD", "ArrowRight") - pressed("KeyA", "ArrowLeft");
    const z = pressed("KeyW", "ArrowUp") - pressed("KeyS", "ArrowDown");
    return x === 0 && z === 0 ? undefined : bearing({ x: 0, y: 0, z: 0 }, { x, y: 0, z });
  }

  get guard(): boolean {
    return this.#held.has("Space");
  }

  get dive(): boolean {
    return this.#held.has("KeyQ");
  }

  get cursor(): Spot {
    return this.camera.spotAt(this.#pointer.x, this.#pointer.y);
  }

  /** To go there, or to attack whoever stands there. */
  order(at: Spot): void {
    this.#goal = { at, summons: this.#held.has("KeyF") };
  }

  /** The last since the last call. */
  takeClick(): Click | undefined {
    const click = this.#click;
    this.#click = undefined;
    return click;
  }

  /** Whether its key has been pressed since the last call. */
  takeStop(): boolean {
    const stop = this.#tappedStop;
    this.#tappedStop = false;
    return stop;
  }

  /** Whether its key is down, or has been since the last call. */
  takeJump(): boolean {
    const jump = this.#tappedJump || this.#held.has("KeyE");
    this.#tappedJump = false;
    return jump;
  }

  /** Where there has been a right click since the last call. */
  takeGoal(): Goal | undefined {
    const goal = this.#goal;
    this.#goal = undefined;
    return goal;
  }

  #press(event: KeyboardEvent): void {
    const typing =
      event.target instanceof Element && event.target.matches("form:not([hidden]) *, select");
    if (typing || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.target === document.body && /^(Arrow|Space)/.test(event.code)) event.preventDefault();
    const digit = /^Digit([1-9])$/.exec(event.code);
    if (digit) this.slot = Number(digit[1]) - 1;
    this.#tappedJump ||= event.code === "KeyE";
    this.#tappedStop ||= event.code === "KeyX" || event.code === "Escape";
    this.#held.add(event.code);
  }
}
