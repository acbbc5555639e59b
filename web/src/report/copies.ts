// The texts that can be copied out of a report. Each says enough to be read back as the same game.

import type { GameTree } from "#bindings";
import { type Entry, pathTo } from "../view/entries.ts";

const tagsText = (tags: string[][]) => tags.map(([name, value]) => `[${name} "${value}"]`).join(" ");

/** A bare FEN is taken for international draughts, so that of any other game comes with its tags. */
export function positionText({ variant, variantTags }: GameTree, { step }: Entry): string {
  return variant === "normal" ? step.fen : tagsText([...variantTags, ["FEN", step.fen]]);
}

/** The line through `entry` as PDN, between the positions that are set up before and after it. */
export function lineText({ variantTags, start }: GameTree, entry: Entry): string {
  const line = [start, ...pathTo(entry).map(({ step }) => step)];
  for (let at = entry.next; at?.step.route; at = at.next) line.push(at.step);
  const [{ fen }, ...moves] = line.slice(line.findLastIndex(({ route }) => !route));
  const words = moves.map(({ number, text, usualText = text }, index) =>
    index === 0 || !number.endsWith("...") ? `${number} ${usualText}` : usualText,
  );
  return [tagsText([...variantTags, ["FEN", fen]]), ...words, "*"].join(" ");
}
