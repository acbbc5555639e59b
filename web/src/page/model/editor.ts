// The position that is being set up. Whenever it is a legal one, it is stored among the games.

import { computed } from "@preact/signals";
import { GameRecord, type GameTree, type Side, setUpFen } from "#bindings";
import { newId, onFork, remove, write } from "./database.ts";
import { begin, entry, type Game, isFlipped, open, screen, storedForm, tree, usualStart } from "./game.ts";
import { errorText } from "./messages.ts";
import { remembered } from "./preferences.ts";
import { watch } from "./watch.ts";

interface Draft {
  variant: string;
  /** One of Hub's letters for each square. */
  pieces: string;
  turn: Side;
  /** The id under which it is stored, once it has been touched. */
  id?: string;
}

const stored = remembered<Draft | undefined>("draft", undefined, () => sessionStorage);

/** Until it is touched, it is the position on the board. */
export const draft = computed((): Draft => {
  const { pieces, turn } = entry.value.step;
  return stored.value ?? { variant: tree.value.variant, pieces, turn };
});

const draftGame = (): Game => ({
  record: new GameRecord(draft.value.variant, checkedDraft.value.fen),
  isClosed: false,
});

export function changeDraft(changes: Partial<Draft>): void {
  const id = draft.value.id ?? newId();
  stored.value = { ...draft.value, ...changes, id };
  if (checkedDraft.value.fen) write("games", storedForm(id, draftGame()));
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
  if (stored.value?.id) remove("games", stored.value.id);
  stored.value = undefined;
}

export function analyseDraft(): void {
  const [{ id }, view] = [draft.value, { path: [], isFlipped: isFlipped.value }];
  if (id) open(id, draftGame(), "analyse", view);
  else begin(draftGame(), "analyse", view);
}

/** A legal draft is among the games by then. One that is not legal waits for the user to come back. */
export function closeDraftWithTheEditor(): void {
  watch([screen], () => {
    if (screen.value !== "editor" && checkedDraft.value.fen) stored.value = undefined;
  });
  onFork((old, id) => {
    if (stored.value?.id === old) stored.value = { ...stored.value, id };
  });
}

/** The position that a new game can start from: the draft in the editor, and elsewhere the board's. */
export const positionAtHand = computed(() =>
  screen.value === "editor"
    ? { variant: draft.value.variant, fen: checkedDraft.value.fen }
    : { variant: tree.value.variant, fen: entry.value.step.fen },
);
