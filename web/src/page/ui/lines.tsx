// The engine's verdict: the bar beside the board, and its best lines.

import { useRef } from "preact/hooks";
import type { NumberedMove } from "#bindings";
import { classes } from "../../view/controls.tsx";
import { chancesText } from "../../view/wording.ts";
import { isAnalysing, LINE_COUNT, type Line, lines } from "../model/analysis.ts";
import { engineTrouble, isPreparing } from "../model/engine.ts";
import { play } from "../model/entering.ts";
import { entry, nearSide, outlook } from "../model/game.ts";
import { attempt } from "../model/messages.ts";
import { exercise } from "../model/practice.ts";
import { isEngineOn } from "../model/preferences.ts";
import { progress } from "../model/review.ts";

/** The first search with so few pieces solves the endgame tables, which takes some seconds. */
const TABLE_REACH = 8;

/** White's part of the bar is the share of the game's point that White can expect. */
export function EvaluationBar() {
  const winner = outlook.value.ending?.winner;
  const decided = winner && [Number(winner === "White"), Number(winner === "Black")];
  const chances = exercise.value ? undefined : (decided ?? (lines.value[0] ?? entry.value.step.evaluation)?.chances);
  // Until the next search has an answer, the bar stays where it is.
  const share = useRef(0.5);
  if (chances || !isAnalysing.value) share.current = chances ? (1 + chances[0] - chances[1]) / 2 : 0.5;
  const percent = Math.round(100 * share.current);
  return (
    <div
      class={classes("bar", nearSide.value === "Black" && "flipped", !chances && !isAnalysing.value && "idle")}
      role="img"
      aria-label={`White can expect ${percent}% of the point`}
    >
      <div style={{ height: `${percent}%` }} />
    </div>
  );
}

function stateText(): string {
  if (!isEngineOn.value) return "The engine is off";
  if (engineTrouble.value) return "The engine is not available";
  if (outlook.value.ending) return "The game is over";
  if (progress.value !== undefined) return "Waiting for the review";
  if (isPreparing.value) return "Getting ready…";
  const isEnding = entry.value.step.pieces.replaceAll("e", "").length <= TABLE_REACH;
  return isEnding ? "Working out the endgame…" : "Thinking…";
}

export function EngineLines() {
  const [best] = lines.value;
  return (
    <section class="engine" aria-label="Engine">
      <header>
        <input
          type="checkbox"
          role="switch"
          aria-label="Engine"
          aria-checked={isEngineOn.value}
          title="Engine (L)"
          checked={isEngineOn.value}
          onChange={() => (isEngineOn.value = !isEngineOn.value)}
        />
        <span class="faint">{best ? chancesText(best.chances) : stateText()}</span>
        {best && <span class="faint">depth {best.depth}</span>}
      </header>
      {isEngineOn.value && (
        <ol>
          {Array.from({ length: LINE_COUNT }, (_, rank) => (
            <li key={rank}>{lines.value[rank] && <Moves {...lines.value[rank]} />}</li>
          ))}
        </ol>
      )}
    </section>
  );
}

/** A click plays the line up to the move under it. */
function Moves({ score, moves }: Line) {
  // The line may change between a press and its click, so the press decides what is played.
  const pressed = useRef<NumberedMove[] | undefined>(undefined);
  const choose = (isByKey: boolean) => {
    const chosen = (!isByKey && pressed.current) || moves.slice(0, 1);
    attempt(() => play(chosen.map(({ text }) => text).join(" ")));
  };
  return (
    <button
      type="button"
      onPointerDown={({ target }) => {
        pressed.current = moves.slice(0, Number((target as HTMLElement).dataset.count ?? 1));
      }}
      onClick={({ detail }) => choose(detail === 0)}
    >
      <strong>{score}</strong>
      {moves.map(({ number, text }, index) => (
        <span key={index} data-count={index + 1}>
          {index === 0 || !number.endsWith("...") ? ` ${number} ${text}` : ` ${text}`}
        </span>
      ))}
    </button>
  );
}
