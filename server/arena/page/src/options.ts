// The check boxes and sliders, each bound to one part of the page's state.
import { byId, find, write } from "./dom.js";
import { change, onChange, state } from "./state.js";

const boxes = { colliders: "#show-colliders", grid: "#show-grid", onlyMine: "#only-mine" } as const;

export function bindOptions(): void {
  for (const [key, selector] of Object.entries(boxes)) {
    const box = find(selector, HTMLInputElement);
    box.oninput = () => change({ [key]: box.checked });
    onChange(() => (box.checked = state[key as keyof typeof boxes]));
  }
  const lag = find("#lag", HTMLInputElement);
  const speed = find("#speed", HTMLSelectElement);
  lag.oninput = () => change({ lagMs: lag.valueAsNumber });
  speed.oninput = () => change({ speed: Number(speed.value) });
  onChange(() => {
    lag.valueAsNumber = state.lagMs;
    write(byId("lag-value"), `${state.lagMs} ms`);
    speed.value = String(state.speed);
  });

  // After the mouse has used a control, the keys are the game's again.
  for (const panel of [byId("tools"), byId("verdicts"), find("nav", HTMLElement)]) {
    panel.onclick = ({ detail, target }) => {
      const typing = target instanceof Element && target.closest("#say");
      if (detail > 0 && !typing)
        setTimeout(() => document.querySelector<HTMLElement>(":focus")?.blur());
    };
  }
}
