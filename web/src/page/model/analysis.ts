// The engine's best lines, which follow the board while the user analyses.

import { computed, signal } from "@preact/signals";
import { type NumberedMove, type Route, scoreText } from "#bindings";
import { engineTrouble, type Fields, search } from "./engine.ts";
import { entry, outlook, record, screen, tree, visit } from "./game.ts";
import { exercise } from "./practice.ts";
import { isEngineOn } from "./preferences.ts";
import { progress } from "./review.ts";
import { watch } from "./watch.ts";

export const LINE_COUNT = 3;
const SHOWN_PLIES = 12;
const SECONDS = 30;
/** The first iterations come faster than anyone can read them. */
const REDRAW_MILLISECONDS = 120;

export interface Line {
  /** The score and the chances that White and that Black wins. */
  score: string;
  chances: [number, number];
  depth: string;
  moves: NumberedMove[];
  route?: Route;
}

export const lines = signal<Line[]>([]);

export const isAnalysing = computed(
  () =>
    screen.value === "analyse" &&
    isEngineOn.value &&
    !engineTrouble.value &&
    !exercise.value &&
    progress.value === undefined &&
    !outlook.value.ending,
);

function lineOf({ score, wdl, proven, depth, pv }: Fields): Line {
  const [{ node, turn }, moves] = [entry.value.step, pv.split(" ").slice(0, SHOWN_PLIES)];
  const [win, , loss] = wdl.split(" ").map((thousandths) => Number(thousandths) / 1000);
  return {
    score: scoreText(turn === "White" ? Number(score) : -Number(score), Boolean(proven)),
    chances: turn === "White" ? [win, loss] : [loss, win],
    depth,
    moves: record.value.numbered(node, moves.join(" ")),
    route: outlook.value.legal.find(({ hub }) => hub === moves[0])?.route,
  };
}

function analyse(): () => void {
  const infos: Fields[] = [];
  let complete: Fields[] = [];
  let timer: number | undefined;
  const redraw = () => {
    [lines.value, timer] = [complete.map(lineOf), undefined];
  };
  const cancel = search({
    variant: tree.value.variant,
    position: outlook.value.game,
    go: `analyze move-time=${SECONDS}`,
    lines: LINE_COUNT,
    onInfo(info) {
      const rank = Number(info["multi-pv"] ?? 1);
      infos[rank - 1] = info;
      // The best line comes last, so the set is complete only then.
      if (rank > 1) return;
      complete = [...infos];
      timer ??= setTimeout(redraw, REDRAW_MILLISECONDS);
    },
  });
  return () => {
    cancel();
    clearTimeout(timer);
    lines.value = [];
  };
}

export function runAnalysis(): void {
  // A comment or a mark changes the record but not the position, and must not restart the search.
  const position = computed(() => isAnalysing.value && `${visit.value} ${JSON.stringify(outlook.value.game)}`);
  watch([position], () => position.value && analyse());
}
