// A game's steps with the links between them, for moving about in the game.

import type { GameTree, Remark, Step } from "#bindings";

export interface Entry {
  step: Step;
  /** The entry before it on the way from the start. */
  previous?: Entry;
  /** The entry after it in its own line. */
  next?: Entry;
  /** The first entry of every line that goes on from here. */
  children: Entry[];
  /** In a variation: the entry of the main line that the variation hangs on. */
  replaces?: Entry;
}

export type Direction = "first" | "back" | "forward" | "last" | "leave" | "above" | "below";

export class Entries {
  readonly start: Entry;
  /** The start and the steps of the main line. */
  readonly mainLine: Entry[];
  readonly byNode = new Map<number, Entry>();

  constructor({ start, steps }: GameTree) {
    this.mainLine = this.#addLine([start, ...steps]);
    this.start = this.mainLine[0];
  }

  /** The entry that a key or a button leads to. It is `from` itself if there is nowhere to go. */
  neighbour(from: Entry, direction: Direction): Entry {
    const siblings = from.previous?.children ?? [];
    const sibling = (offset: number) => siblings.at((siblings.indexOf(from) + offset) % siblings.length);
    const targets = {
      first: this.start,
      back: from.previous,
      forward: from.next,
      last: this.mainLine.at(-1),
      leave: from.replaces,
      above: sibling(-1),
      below: sibling(1),
    };
    return targets[direction] ?? from;
  }

  /** Follows the texts of some moves as far as they go. Several lines may start with the same move. */
  follow(texts: string[]): Entry {
    let reached = [this.start];
    for (const text of texts) {
      const next = reached.flatMap(({ children }) => children).filter(({ step }) => step.text === text);
      if (next.length === 0) break;
      reached = next;
    }
    return reached[0];
  }

  #addLine(steps: Step[], replaces?: Entry): Entry[] {
    let last: Entry | undefined;
    return steps.map((step) => {
      const entry: Entry = { step, previous: this.byNode.get(step.parent), children: [], replaces };
      entry.previous?.children.push(entry);
      this.byNode.set(step.node, entry);
      if (last) last.next = entry;
      last = entry;
      this.#addVariations(step.remarks, replaces ?? entry);
      return entry;
    });
  }

  #addVariations(remarks: Remark[], replaces: Entry): void {
    for (const remark of remarks) {
      if (remark.kind !== "variation") continue;
      this.#addLine(remark.steps, replaces);
      this.#addVariations(remark.remarks, replaces);
    }
  }
}

/** The entries from the first move up to this one. */
export function pathTo(entry: Entry): Entry[] {
  const path = [];
  for (let at = entry; at.previous; at = at.previous) path.push(at);
  return path.reverse();
}

/** The moves of the main line that a review has marked. */
export const mistakesOf = ({ mainLine }: Entries): Entry[] => mainLine.filter(({ step }) => step.evaluation?.advice);
