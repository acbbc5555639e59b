// The screen of a game against the engine.

import { ChartLine, Flag, Handshake, Lightbulb, RotateCw, Undo2 } from "lucide";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Ending, Step } from "#bindings";
import { Button } from "../../view/controls.tsx";
import { pathTo } from "../../view/entries.ts";
import { MoveList } from "../../view/move-list.tsx";
import { Navigation } from "../../view/navigation.tsx";
import { engineTrouble, isPreparing } from "../model/engine.ts";
import { legalMoves } from "../model/entering.ts";
import { entry, flip, show, tree } from "../model/game.ts";
import {
  ask,
  askToResign,
  ENGINE_NAME,
  hasBegun,
  hint,
  isPersonsTurn,
  isResigning,
  match,
  question,
  rematch,
  resign,
  takeBack,
  takeBackPoint,
  tip,
} from "../model/match.ts";
import { attempt } from "../model/messages.ts";
import { review, step } from "./commands.ts";
import { GameFacts } from "./details.tsx";
import { Messages, Status } from "./status.tsx";
import { Table } from "./table.tsx";

/** While playing, the list has the moves alone. */
const bare = (step: Step): Step => ({ ...step, remarks: [], marks: [], evaluation: undefined });

export function PlayScreen() {
  const ending = match.value?.ending;
  const isAtTip = entry.value === tip.value;
  return (
    <main class="desk playing">
      <Table arrows={hint.value && isAtTip ? [{ route: hint.value, kind: "best" }] : []} />
      <section class="side card" aria-label="The game">
        <Status isOver={!!ending}>{ending ? <Result {...ending} /> : statusText()}</Status>
        <Messages />
        <MoveList
          start={bare(tree.value.start)}
          steps={pathTo(tip.value).map(({ step }) => bare(step))}
          current={entry.value.step.node}
          onChoose={show}
        >
          Click or drag a piece to move it.
        </MoveList>
        {ending ? <Afterwards /> : isResigning.value ? <Resigning /> : <Actions />}
        <Navigation onStep={step} onFlip={flip} />
      </section>
      <aside class="card">
        <GameFacts />
      </aside>
    </main>
  );
}

function statusText(): string {
  if (entry.value !== tip.value) return "Looking back";
  if (question.value) return question.value === "hint" ? "Looking for a hint…" : "Offering a draw…";
  if (isPersonsTurn.value) return legalMoves.value[0]?.route.victims.length ? "Your move: capture" : "Your move";
  if (engineTrouble.value) return `${ENGINE_NAME} cannot move`;
  return isPreparing.value ? `${ENGINE_NAME} is getting ready…` : `${ENGINE_NAME} is thinking…`;
}

function Result({ winner, reason }: Ending) {
  const title = winner === "draw" ? "A draw" : winner === match.value?.person ? "You won" : `${ENGINE_NAME} won`;
  return (
    <>
      <strong>{winner === "draw" ? title : `${title} with ${winner}`}</strong> <span class="faint">{reason}</span>
    </>
  );
}

function Afterwards() {
  return (
    <div class="actions">
      <Button kind="primary" icon={RotateCw} onClick={() => attempt(rematch)}>
        Rematch
      </Button>
      <Button icon={ChartLine} onClick={() => attempt(review)}>
        Review
      </Button>
    </div>
  );
}

function Resigning() {
  const box = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => box.current?.querySelector("button")?.focus(), []);
  return (
    <div class="actions" ref={box}>
      <Button kind="danger" icon={Flag} onClick={() => attempt(resign)}>
        Yes, resign
      </Button>
      <Button onClick={() => (isResigning.value = false)}>Play on</Button>
    </div>
  );
}

function Actions() {
  const canAsk = isPersonsTurn.value && !engineTrouble.value;
  return (
    <div class="actions">
      <Button icon={Undo2} shortcut="T" disabled={takeBackPoint.value < 0} onClick={() => attempt(takeBack)}>
        Take back
      </Button>
      <Button icon={Lightbulb} shortcut="H" disabled={!canAsk} onClick={() => attempt(() => ask("hint"))}>
        Hint
      </Button>
      <Button
        icon={Handshake}
        shortcut="D"
        disabled={!canAsk || !hasBegun.value}
        onClick={() => attempt(() => ask("draw"))}
      >
        Offer a draw
      </Button>
      <Button icon={Flag} shortcut="R" disabled={!hasBegun.value} onClick={askToResign}>
        Resign
      </Button>
    </div>
  );
}
