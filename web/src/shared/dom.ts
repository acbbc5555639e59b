// Finding and making elements.

export const byId = (id: string) => document.getElementById(id) as HTMLElement;

/** An element that has a `value`: an input, a text area or a selector. */
export const field = (id: string) => byId(id) as HTMLInputElement;

/**
 * Makes an element from a tag and an optional class, as in `span.comment`.
 * A string among the children becomes text, never markup.
 */
export function element(name: string, ...children: (Node | string)[]): HTMLElement {
  const [tag, className] = name.split(".");
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

/** Makes an SVG element. */
export function shape(tag: string, attributes: Record<string, string | number>, text = ""): Element {
  const made = document.createElementNS(byId("board").namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.textContent = text;
  return made;
}

/** Copies a field's text. The text stays selected, so the user can copy it if the browser refuses. */
export function copyField(id: string): void {
  field(id).select();
  navigator.clipboard?.writeText(field(id).value).catch(() => {});
}
