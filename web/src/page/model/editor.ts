// The position that is being set up.

import { computed } from "@preact/signals";
import { GameRecord, type GameTree, type Side, setUpFen } from "#bindings";
import { begin, entry, isFlipped, screen, tree, usualStart } from "./game.ts";
import { errorText } from "./messages.ts";
import { remembered } from "./preferences.ts";

interface Draft {
  variant: string;
  /** One of Hub's letters for each square. */
  pieces: string;
  turn: Side;
  /** Whether it holds work that has not become a game yet. */
  isTouched: boolean;
}

const stored = remembered<Draft | undefined>("draft", undefined, () => sessionStorage);

/** Until it is touched, it is the position on the board. */
export const draft = computed((): Draft => {
  const { pieces, turn } = entry.value.step;
  return stored.value ?? { variant: tree.value.variant, pieces, turn, isTouched: false };
});

export function changeDraft(changes: Partial<Draft>): void {
  stored.value = { ...draft.value, ...changes, isTouched: true };
}

export const setDraftTo = ({ variant, start: { pieces, turn } }: GameTree): void =>
  changeDraft({ variant, pieces, turn });

export function place(square: number, piece: string): void {
  const { pieces } = draft.value;
  changeDraft({ pieces: pieces.slice(0, square) + piece + pieces.slice(square + 1) });
}

/** The pieces stay if the other game has the same board. */
export function changeVariant(variant: string): void {
  const [old, next] = [usualStart(draft.value.variant), usualStart(variant)];
  const places = ({ layout }: GameTree) => layout.squares.map(({ row, column }) => `${row} ${column}`).join();
  if (places(old) === places(next) && draft.value.pieces !== old.start.pieces) changeDraft({ variant });
  else setDraftTo(next);
}

export const checkedDraft = computed((): { fen?: string; error?: string } => {
  const { variant, pieces, turn } = draft.value;
  try {
    return { fen: setUpFen(variant, pieces, turn) };
  } catch (error) {
    return { error: errorText(error) };
  }
});

export function discardDraft(): void {
  stored.value = undefined;
}

export function analyseDraft(): void {
  const record = new GameRecord(draft.value.variant, checkedDraft.value.fen);
  begin({ record, isClosed: false }, "analyse", { path: [], isFlipped: isFlipped.value });
  discardDraft();
}

/** The position that a new game can start from: the draft in the editor, and elsewhere the board's. */
export const positionAtHand = computed(() =>
  screen.value === "editor"
    ? { variant: draft.value.variant, fen: checkedDraft.value.fen }
    : { variant: tree.value.variant, fen: entry.value.step.fen },
);
