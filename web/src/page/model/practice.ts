// Trying again at each mistake that a review has found. The tries do not change the game.

import { batch, computed, signal } from "@preact/signals";
import type { AdviceText, Side } from "#bindings";
import { Entries, type Entry, mistakesOf } from "../../view/entries.ts";
import { pointsOf, retryEngine, search } from "./engine.ts";
import { entries, entry, flip, nearSide, outlook, record, screen, show, tree } from "./game.ts";
import { watch } from "./watch.ts";

/** A move other than the review's is right too if it costs less than this share of the game's point. */
const TOLERANCE = 0.05;

export interface Exercise {
  side: Side;
  /** Its place among that side's mistakes. */
  index: number;
  verdict?: "checking" | "best" | "good" | "wrong" | "repeated" | "revealed";
  /** The position after the user's try. */
  tried?: Entry;
}

export const exercise = signal<Exercise | undefined>(undefined);

export const mistakesBy = (side: Side): Entry[] =>
  mistakesOf(entries.value).filter(({ step }) => step.evaluation?.advice?.side === side);

export const mistake = computed(() => exercise.value && mistakesBy(exercise.value.side).at(exercise.value.index));

const advice = () => mistake.value?.step.evaluation?.advice as AdviceText;

let cancelCheck: (() => void) | undefined;

/** An index after the last mistake shows that the practice is done. */
export function practise(side: Side, index = 0): void {
  cancelCheck?.();
  batch(() => {
    exercise.value = { side, index };
    if (index === 0 && nearSide.value !== side) flip();
    show((mistake.value?.previous ?? entry.value).step.node);
  });
}

export function stopPractice(): void {
  cancelCheck?.();
  exercise.value = undefined;
}

function judge(verdict: Exercise["verdict"], tried = exercise.value?.tried): void {
  exercise.value = { ...(exercise.value as Exercise), verdict, tried };
}

function positionAfter(move: string): Entry {
  const scratch = record.value.copy();
  const node = scratch.addMoves(entry.value.step.node, move, false);
  return new Entries(scratch.tree()).byNode.get(node) as Entry;
}

export const reveal = (): void => judge("revealed", positionAfter(advice().better[0]));

export function tryMove(move: string): void {
  const [tried, [best]] = [positionAfter(move), advice().better];
  if (tried.previous?.step.node !== entry.value.step.node) throw new Error("type one move at a time");
  const { text } = tried.step;
  judge(text === best ? "best" : text === mistake.value?.step.text ? "repeated" : "checking", tried);
  if (exercise.value?.verdict !== "checking") return;
  const [own, better] = [text, best].map((each) => outlook.value.legal.find((legal) => legal.text === each)?.hub);
  retryEngine();
  cancelCheck = search({
    variant: tree.value.variant,
    position: outlook.value.game,
    go: `analyze nodes=400000 searchmoves="${own} ${better}"`,
    lines: 2,
    onDone(_, lines) {
      const ownLine = lines.find(({ pv }) => pv.split(" ")[0] === own) ?? lines[0];
      judge(pointsOf(lines[0]) - pointsOf(ownLine) < TOLERANCE ? "good" : "wrong");
    },
  });
}

export function stopPracticeWithItsGame(): void {
  watch([record, screen], stopPractice);
}
