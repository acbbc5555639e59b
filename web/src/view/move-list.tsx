// The moves of a game in two columns, with their comments and variations between the rows.

import { type ComponentChildren, createContext, Fragment } from "preact";
import { useContext, useLayoutEffect, useRef } from "preact/hooks";
import type { Remark, Step, Variation } from "#bindings";
import { classes } from "./controls.tsx";
import { markOf, sentence, stepTitle } from "./wording.ts";

export const MARKS: Record<string, string> = {
  "!!": "brilliant",
  "!": "good",
  "!?": "interesting",
  "?!": "dubious",
  "?": "mistake",
  "??": "blunder",
};

interface Choice {
  /** The node that is shown. */
  current: number;
  onChoose: (node: number) => void;
}

const ChoiceContext = createContext<Choice>({ current: 0, onChoose() {} });

interface Props extends Choice {
  start: Step;
  steps: Step[];
  /** What an empty list shows. */
  children?: ComponentChildren;
}

/** Times and scores stand beside their move, and all other remarks below it. */
const isBeside = (remark: Remark) => remark.kind === "clock" || remark.kind === "score";
const below = ({ remarks }: Step) => remarks.filter((remark) => !isBeside(remark));
const opensPair = ({ number }: Step) => !number.endsWith("...");

export function MoveList({ start, steps, current, onChoose, children }: Props) {
  const list = useRef<HTMLElement>(null);
  // Only the list scrolls to the current move, so that the board stays where it is.
  useLayoutEffect(() => {
    const [box, move] = [list.current, list.current?.querySelector<HTMLElement>("[aria-current]")];
    if (!box) return;
    const top = move ? move.getBoundingClientRect().top - box.getBoundingClientRect().top + box.scrollTop : 0;
    box.scrollTop = top - (box.clientHeight - (move?.offsetHeight ?? 0)) / 2;
    if (box.contains(document.activeElement)) move?.focus({ preventScroll: true });
  }, [current]);
  return (
    <ChoiceContext.Provider value={{ current, onChoose }}>
      <section class="moves" aria-label="Moves" ref={list}>
        <Notes remarks={below(start)} />
        {rowsOf(start, steps).map((cells) => {
          const present = cells.filter((step) => step !== undefined);
          return (
            <Fragment key={present[0].node}>
              <div class="row">
                <span class="number">{present[0].number.replace(/\.+$/, "")}</span>
                {cells[0] ? <Move step={cells[0]} /> : <span class="gap">…</span>}
                {cells[1] && <Move step={cells[1]} />}
              </div>
              <Notes remarks={present.flatMap(below)} />
            </Fragment>
          );
        })}
        {steps.length === 0 && children && <p class="empty">{children}</p>}
      </section>
    </ChoiceContext.Provider>
  );
}

/** Under some house rules a side moves twice in a row. Both moves then stand in its column. */
function rowsOf(start: Step, steps: Step[]): (Step | undefined)[][] {
  const rows: (Step | undefined)[][] = [];
  let column = 0;
  steps.forEach((step, index) => {
    const previous = steps[index - 1];
    const movesAgain = previous?.route && previous.turn === (steps[index - 2] ?? start).turn;
    column = !step.route || opensPair(step) ? 0 : movesAgain ? column : 1;
    const row = rows.at(-1);
    if (column === 1 && row?.length === 1 && previous.route && below(previous).length === 0) row.push(step);
    else rows.push(column === 0 ? [step] : [undefined, step]);
  });
  return rows;
}

function Move({ step, number }: { step: Step; number?: string }) {
  const { current, onChoose } = useContext(ChoiceContext);
  const [mark, advice, isCurrent] = [markOf(step), step.evaluation?.advice, step.node === current];
  const others = step.marks.filter(({ text, title }) => title || text !== mark);
  const score = step.evaluation?.score;
  return (
    <button
      type="button"
      class={classes("move", MARKS[mark])}
      aria-current={isCurrent ? "step" : undefined}
      tabIndex={isCurrent ? 0 : -1}
      onClick={() => onChoose(step.node)}
    >
      <span class="text">
        {number && <span class="number">{number} </span>}
        {step.route ? step.text + mark : stepTitle(step)}
        {advice && advice.mark !== mark && <span class={MARKS[advice.mark]}> {advice.mark}</span>}
        {others.map(({ text, title }) => (
          <abbr key={text} title={title}>{` ${text}`}</abbr>
        ))}
      </span>
      {step.remarks.filter(isBeside).map((remark) => (
        <small key={remark.text} class={remark.kind} title={remark.kind === "clock" ? remark.title : undefined}>
          {remark.text}
        </small>
      ))}
      {score && <small class="score">{score}</small>}
    </button>
  );
}

function Notes({ remarks }: { remarks: Remark[] }) {
  return remarks.length > 0 ? <div class="notes">{remarks.map(drawRemark)}</div> : null;
}

function drawRemark(remark: Remark): ComponentChildren {
  if (remark.kind === "variation") return <Line {...remark} />;
  return <span class={remark.kind}>{remark.kind === "error" ? sentence(remark.text) : remark.text}</span>;
}

/** As in PDN, the second move of a pair shows its number only after a break. */
function Line({ title, remarks, steps }: Variation) {
  return (
    <div class={classes("variation", title && "better")}>
      {title && <span class="title">{title}</span>}
      {remarks.map(drawRemark)}
      {steps.map((step, index) => {
        const hasNumber = opensPair(step) || index === 0 || below(steps[index - 1]).length > 0;
        return (
          <Fragment key={step.node}>
            <Move step={step} number={hasNumber ? step.number : undefined} />
            {below(step).map(drawRemark)}
          </Fragment>
        );
      })}
    </div>
  );
}
