// Finds and makes elements. Strings only ever become text, so no name can become markup.

export function find<Kind extends Element>(selector: string, kind: new () => Kind): Kind {
  const found = document.querySelector(selector);
  if (found instanceof kind) return found;
  throw new Error(`the page has no ${selector}`);
}

export const byId = (id: string): HTMLElement => find(`#${id}`, HTMLElement);

export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className: string,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

/** Set apart, so that a name in a right-to-left script cannot reorder the words round it. */
export function named(text: string, colour: string): HTMLElement {
  const element = make("bdi", "", text);
  element.style.color = colour;
  return element;
}

/** Leaves the element alone if it already says so, which spares the browser a layout. */
export function write(element: HTMLElement, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}

export function listFacts(list: HTMLElement, facts: readonly (readonly [string, string])[]): void {
  list.replaceChildren(
    ...facts.flatMap(([name, value]) => [make("dt", "", name), make("dd", "", value)]),
  );
}

/** Leaves those that stay alone, so that an open list is not closed under the mouse. */
export function offer(select: HTMLSelectElement, options: [value: string, text: string][]): void {
  const values = (list: string[]): string => JSON.stringify(list);
  if (
    values(options.map(([value]) => value)) !==
    values([...select.options].map(({ value }) => value))
  ) {
    const { value } = select;
    select.replaceChildren(...options.map(([value, text]) => new Option(text, value)));
    if (options.some((option) => option[0] === value)) select.value = value;
  }
  for (const [i, option] of [...select.options].entries()) write(option, options[i]?.[1] ?? "");
}

/** As an image, in which no script could run. */
export function showSvg(image: HTMLImageElement, svg: string): void {
  image.hidden = svg === "";
  if (svg !== "") image.src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
}

export const messageOf = (error: unknown): string =>
  error instanceof Error ? error.message : String(error);

/** Over the stage. An empty one hides it. */
export function notify(text: string, place: "notice" | "status" | "outage" = "notice"): void {
  write(byId(place), text);
  byId(place).hidden = text === "";
}
