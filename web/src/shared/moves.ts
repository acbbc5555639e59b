// The list of a game's moves, with their comments and variations.

import type { GameTree, Remark, Step, Variation } from "#bindings";
import { byId, element } from "./dom.ts";
import type { Direction } from "./navigation.ts";

/** A step in the list, with the links that navigation needs. */
export interface Entry {
  step: Step;
  button?: HTMLElement;
  /** The entry before it on the way from the start. */
  previous?: Entry;
  /** The entry after it in its own line. */
  next?: Entry;
  /** In a variation: the move of the main line that the variation replaces. */
  replaces?: Entry;
}

/** Fills the element `#moves`. */
export class MoveList {
  readonly start: Entry;
  /** The start and the moves of the main line. */
  readonly mainLine: Entry[];
  /** Every entry by its node, in the order in which they are shown. */
  readonly entries = new Map<number, Entry>();
  readonly #choose: (entry: Entry) => void;

  constructor({ start, steps }: GameTree, choose: (entry: Entry) => void) {
    this.#choose = choose;
    this.start = { step: start };
    this.entries.set(start.node, this.start);
    byId("moves").replaceChildren(...this.#remarks(this.start, start.remarks), ...this.#line(steps));
    this.mainLine = [...this.entries.values()].filter(({ replaces }) => !replaces);
    this.start.next = this.mainLine[1];
  }

  /** The entry that a key or a button leads to. It is `from` itself if there is nowhere to go. */
  neighbour(from: Entry, direction: Direction): Entry {
    const { previous: back, next: forward, replaces: leave } = from;
    return { first: this.start, back, forward, last: this.mainLine.at(-1), leave }[direction] ?? from;
  }

  #line(steps: Step[], replaces?: Entry): HTMLElement[] {
    let last: Entry | undefined;
    return steps.flatMap((step) => {
      const isAfterBreak = !last || last.step.remarks.some(({ kind }) => kind !== "clock");
      const button = element("button.move", shownNumber(step, isAfterBreak) + step.text + step.marks);
      const advice = step.evaluation?.advice;
      if (advice) button.append(element("span.faulty", (step.marks ? " " : "") + advice.mark));
      const entry: Entry = { step, button, previous: this.entries.get(step.parent), replaces };
      button.onclick = () => this.#choose(entry);
      this.entries.set(step.node, entry);
      if (last) last.next = entry;
      last = entry;
      return [button, ...this.#remarks(entry, step.remarks)];
    });
  }

  #remarks(owner: Entry, remarks: Remark[]): HTMLElement[] {
    return remarks.map((remark) => (remark.kind === "variation" ? this.#variation(owner, remark) : textOf(remark)));
  }

  #variation(owner: Entry, { title, remarks, steps }: Variation): HTMLElement {
    return element(
      title ? "div.better" : "div.variation",
      ...(title ? [element("span.faulty", title)] : []),
      ...this.#remarks(owner, remarks),
      ...this.#line(steps, owner.replaces ?? owner),
    );
  }
}

const ELEMENTS = { comment: "span.comment", clock: "time.clock", unplayed: "span.unplayed", error: "span.faulty" };

function textOf(remark: Exclude<Remark, { kind: "variation" }>): HTMLElement {
  const made = element(ELEMENTS[remark.kind], remark.text);
  if (remark.kind === "clock") made.title = remark.title;
  return made;
}

/** A step's comments and clock times, without its variations. */
export const commentsOf = ({ remarks }: Step): HTMLElement[] =>
  remarks.filter((remark) => remark.kind === "comment" || remark.kind === "clock").map(textOf);

/** As in PDN, the second move of a pair shows its number only after a break. */
function shownNumber({ number }: Step, isAfterBreak: boolean): string {
  return number && (isAfterBreak || !number.endsWith("...")) ? `${number} ` : "";
}

/** Some moves with their numbers, as text to copy. */
export function movesText(entries: Entry[]): string {
  return entries.map(({ step }, index) => shownNumber(step, index === 0) + step.text).join(" ");
}

/** The moves from the start up to this one. */
export function pathTo(entry: Entry): Entry[] {
  const path = [];
  for (let at = entry; at.previous; at = at.previous) path.unshift(at);
  return path;
}

/** The moves from the start, through this one, to the end of its line. */
export function lineThrough(entry: Entry): Entry[] {
  const line = pathTo(entry);
  for (let at = entry.next; at; at = at.next) line.push(at);
  return line;
}

/** Highlights a move. Only the list scrolls to it, so that the board stays where it is. */
export function markCurrent({ button }: Entry): void {
  const list = byId("moves");
  list.querySelector("[aria-current]")?.removeAttribute("aria-current");
  button?.setAttribute("aria-current", "step");
  list.scrollTop = (button?.offsetTop ?? 0) - list.clientHeight / 2;
}
