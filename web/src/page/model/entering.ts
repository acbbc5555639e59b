// Entering a move on the board: by its last square, or hop by hop.

import { computed, signal } from "@preact/signals";
import type { Candidate, LegalMove } from "#bindings";
import type { Highlights } from "../../view/board.tsx";
import type { Lift } from "../../view/motion.ts";
import { addMoves } from "./edits.ts";
import { entry, outlook, record, screen } from "./game.ts";
import { advance, isPersonsTurn, isPlaying, showTip, tip } from "./match.ts";
import { say } from "./messages.ts";
import { exercise, mistake, tryMove } from "./practice.ts";
import { watch } from "./watch.ts";

interface Selection {
  from: number;
  landings: number[];
  /** The last square, if the user has chosen one on which several captures end. */
  end?: number;
}

export const selection = signal<Selection | undefined>(undefined);

const canMove = computed(() => {
  if (screen.value === "play") return isPersonsTurn.value && entry.value === tip.value;
  return !exercise.value || (!!mistake.value && !exercise.value.tried);
});

export const legalMoves = computed(() => (canMove.value ? outlook.value.legal : []));

const endOf = ({ route }: LegalMove) => route.landings[route.landings.length - 1];

/** The legal moves that fit a selection. */
function fitting({ from, landings, end }: Selection): (Candidate & { move: LegalMove })[] {
  const candidates = record.value.candidates(entry.value.step.node, from, Uint32Array.from(landings));
  return candidates
    .map((candidate) => ({ ...candidate, move: outlook.value.legal[candidate.index] }))
    .filter(({ move }) => move && (end === undefined || endOf(move) === end));
}

const candidates = computed(() => (selection.value ? fitting(selection.value) : []));

/** The captures between which the user has to choose. */
export const choices = computed(() =>
  selection.value?.end === undefined ? [] : candidates.value.map(({ move }) => move),
);

export const lift = computed(
  (): Lift | undefined => selection.value && { ...selection.value, taken: candidates.value[0]?.taken ?? [] },
);

export const highlights = computed((): Highlights => {
  if (!selection.value) {
    return { forced: legalMoves.value.filter(({ route }) => route.victims.length > 0).map(({ route }) => route.from) };
  }
  return {
    chosen: [selection.value.from, ...selection.value.landings],
    target: candidates.value.flatMap(({ next }) => next),
    end: candidates.value.map(({ move }) => endOf(move)),
  };
});

/** Plays a move in the way that the screen calls for. */
export function play(moves: string): void {
  if (!canMove.value) refuseMove();
  else if (screen.value === "play") advance(moves);
  else if (exercise.value) tryMove(moves);
  else addMoves(moves);
}

function refuseMove(): void {
  if (screen.value !== "play") return;
  if (!isPlaying.value) say("The game is over. Moves can be tried under Analyse.");
  else if (entry.value !== tip.value) say("This is an earlier position.", { label: "Back to the game", run: showTip });
  else say("It is not your move yet.");
}

export const isDestination = (square: number): boolean =>
  candidates.value.some(({ next, move }) => next.includes(square) || endOf(move) === square);

/** Chooses the piece on a square, and returns whether it can move. */
export function choose(square: number): boolean {
  const canStart = legalMoves.value.some(({ route }) => route.from === square);
  selection.value = canStart ? { from: square, landings: [] } : undefined;
  const { pieces, turn } = entry.value.step;
  if (canStart || pieces[square] === "e") return canStart;
  const isOwn = pieces[square].toLowerCase() === turn[0].toLowerCase();
  if (!canMove.value) refuseMove();
  else if (isOwn && legalMoves.value[0]?.route.victims.length) say("You have to capture with a marked piece.");
  return false;
}

/** Takes the chosen piece to a square for which `isDestination` holds. No move is played while another fits. */
export function goTo(square: number): void {
  const now = selection.value as Selection;
  const hopped = { ...now, landings: [...now.landings, square] };
  const [afterHop, ending] = [fitting(hopped), fitting({ ...now, end: square })];
  const isLastHop = afterHop.length > 0 && afterHop[0].next.length === 0;
  const isEndKnown = now.end !== undefined;
  if (afterHop.length === 1 && isEndKnown) play(afterHop[0].move.text);
  else if (afterHop.length > 0 && !isLastHop) selection.value = hopped;
  else if (ending.length === 1) play(ending[0].move.text);
  else selection.value = { ...now, end: square };
}

export function dropSelectionWithItsPosition(): void {
  watch([entry, screen, exercise], () => {
    selection.value = undefined;
  });
}
