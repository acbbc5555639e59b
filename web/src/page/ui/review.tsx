// The panel of a review, and that for trying again at its mistakes.

import { ArrowRight, ChartLine, Eye, GraduationCap, RotateCcw, X } from "lucide";

import { Button } from "../../view/controls.tsx";
import { mistakesOf } from "../../view/entries.ts";
import { MARKS } from "../../view/move-list.tsx";
import { Graph, Performances } from "../../view/review.tsx";
import { counted, inOrder, stepTitle } from "../../view/wording.ts";
import { entries, entry, header, saved, show } from "../model/game.ts";
import { attempt } from "../model/messages.ts";
import { type Exercise, exercise, mistake, mistakesBy, practise, reveal, stopPractice } from "../model/practice.ts";
import { progress, stopReview } from "../model/review.ts";
import { review } from "./commands.ts";

export function ReviewPanel() {
  const { mainLine, start } = entries.value;
  if (progress.value !== undefined) {
    return (
      <div class="padded centred">
        <p>Reviewing the game…</p>
        <progress value={progress.value} aria-label="The review's progress" />
        <Button onClick={stopReview}>Stop</Button>
      </div>
    );
  }
  if (!start.step.evaluation || mainLine.length < 2) {
    return (
      <div class="padded centred">
        <p class="faint">The engine goes through the game, marks the mistakes and shows what was better.</p>
        <Button
          kind="primary"
          icon={ChartLine}
          shortcut="R"
          disabled={mainLine.length < 2}
          onClick={() => attempt(review)}
        >
          Review the game
        </Button>
      </div>
    );
  }
  const mistakes = mistakesOf(entries.value);
  return (
    <div class="padded">
      <Graph mainLine={mainLine} current={entry.value} onChoose={show} />
      <Performances header={header.value} players={saved.value.players} />
      {inOrder(header.value).map((side) => {
        const count = mistakesBy(side).length;
        return (
          count > 0 && (
            <Button key={side} icon={GraduationCap} onClick={() => practise(side)}>
              {`Try again at ${side}'s ${count === 1 ? "mistake" : counted(count, "mistake")}`}
            </Button>
          )
        );
      })}
      {mistakes.length === 0 && <p class="faint">The review found no mistakes.</p>}
      <ul class="rows">
        {mistakes.map(({ step }) => {
          const { name, mark = "", better = [] } = step.evaluation?.advice ?? {};
          return (
            <li key={step.node}>
              <button type="button" aria-current={step === entry.value.step} onClick={() => show(step.node)}>
                <strong class={MARKS[mark]}>{stepTitle(step)}</strong>
                <span class="faint" title={`Better: ${better[0]}`}>
                  {name}
                </span>
              </button>
            </li>
          );
        })}
      </ul>
      <Button kind="quiet" icon={RotateCcw} onClick={() => attempt(review)}>
        Review again
      </Button>
    </div>
  );
}

export function PracticePanel() {
  const { side, index, verdict, tried } = exercise.value as Exercise;
  const [count, step] = [mistakesBy(side).length, mistake.value?.step];
  const [best, own] = [step?.evaluation?.advice?.better[0], tried?.step.text];
  const texts = {
    checking: `Checking ${own}…`,
    best: `Right! ${own} is the best move.`,
    good: `Right! ${own} is about as good as ${best}.`,
    wrong: `${own} is not good enough.`,
    repeated: `${own} is the move of the game.`,
    revealed: `The best move was ${best}.`,
  };
  const isSolved = verdict === "best" || verdict === "good";
  const isDone = isSolved || verdict === "revealed";
  const prompt = step
    ? `${stepTitle(step)} was played. Find a better move for ${side}.`
    : `You have been through ${side}'s mistakes.`;
  return (
    <section class="practice padded" aria-label="Practice">
      <header>
        <h2>{step ? `Mistake ${index + 1} of ${count}` : "Well done"}</h2>
        <Button kind="quiet" icon={X} label="Stop practising" shortcut="Esc" onClick={stopPractice} />
      </header>
      <p aria-live="polite" class={isSolved ? "good" : verdict === "wrong" || verdict === "repeated" ? "blunder" : ""}>
        {verdict ? texts[verdict] : prompt}
      </p>
      <div class="buttons">
        {!step && (
          <Button kind="primary" onClick={stopPractice}>
            Back to the review
          </Button>
        )}
        {verdict && !isDone && (
          <Button kind="primary" icon={RotateCcw} onClick={() => practise(side, index)}>
            Try again
          </Button>
        )}
        {step && !isDone && (
          <Button icon={Eye} disabled={verdict === "checking"} onClick={() => attempt(reveal)}>
            Show the move
          </Button>
        )}
        {step && (
          <Button kind={isDone ? "primary" : undefined} icon={ArrowRight} onClick={() => practise(side, index + 1)}>
            {isDone ? "Next" : "Skip"}
          </Button>
        )}
      </div>
    </section>
  );
}
