// The screen for analysing. A wide window has two panels beside the board, and a narrow one has tabs.

import { Undo2 } from "lucide";
import type { Arrow } from "../../view/board.tsx";
import { Button } from "../../view/controls.tsx";
import { MoveList } from "../../view/move-list.tsx";
import { Navigation } from "../../view/navigation.tsx";
import { lines } from "../model/analysis.ts";
import { source } from "../model/files.ts";
import { entry, flip, outlook, show, tree } from "../model/game.ts";
import { exercise, mistake } from "../model/practice.ts";
import { BookPanel } from "./book.tsx";
import { chosenTab, isNarrow, step, type Tab } from "./commands.ts";
import { GameFacts } from "./details.tsx";
import { FilePanel } from "./file.tsx";
import { EngineLines, EvaluationBar } from "./lines.tsx";
import { PracticePanel, ReviewPanel } from "./review.tsx";
import { Messages, Status } from "./status.tsx";
import { Table } from "./table.tsx";
import { Tools } from "./tools.tsx";

const PANELS = { Moves: MovesPanel, Review: ReviewPanel, Book: BookPanel, File: FilePanel, Game: GameFacts };

export function AnalysisScreen() {
  const hasFile = (source.value?.games.length ?? 0) > 1;
  const middle: Tab[] = hasFile ? ["File", "Review", "Book"] : ["Review", "Book"];
  const { ending } = outlook.value;
  const verdict = ending && `${ending.winner === "draw" ? "A draw" : `${ending.winner} wins`}. ${ending.reason}`;
  return (
    <main class="desk analysing">
      <Table arrows={arrows()}>
        <EvaluationBar />
      </Table>
      <section class="side card" aria-label="Analysis">
        <Status>{verdict ?? `${entry.value.step.turn} to move`}</Status>
        <Messages />
        {exercise.value ? (
          <PracticePanel />
        ) : isNarrow.value ? (
          <Tabs names={["Moves", ...middle, "Game"]} />
        ) : (
          <MovesPanel />
        )}
        {!exercise.value && (
          <Navigation onStep={step} onFlip={flip}>
            <Button
              kind="quiet"
              icon={Undo2}
              label="Back to the game"
              shortcut="Esc"
              disabled={!entry.value.replaces}
              onClick={() => step("leave")}
            />
          </Navigation>
        )}
      </section>
      {!isNarrow.value && (
        <aside class="card">
          <GameFacts isBrief />
          {!exercise.value && <Tabs names={middle} />}
        </aside>
      )}
    </main>
  );
}

function arrows(): Arrow[] {
  const [best, bad] = [lines.value[0]?.route, exercise.value?.tried ? undefined : mistake.value?.step.route];
  return bad ? [{ route: bad, kind: "bad" }] : best ? [{ route: best, kind: "best" }] : [];
}

function MovesPanel() {
  const { start, steps } = tree.value;
  return (
    <>
      <EngineLines />
      <MoveList start={start} steps={steps} current={entry.value.step.node} onChoose={show}>
        Move a piece, or import a game.
      </MoveList>
      <Tools />
    </>
  );
}

function Tabs({ names }: { names: Tab[] }) {
  const current = names.find((name) => name === chosenTab.value) ?? names[0];
  const Panel = PANELS[current];
  return (
    <div class="tabbed">
      <div class="tabs" role="tablist">
        {names.map((name) => (
          <button
            key={name}
            type="button"
            role="tab"
            aria-selected={name === current}
            onClick={() => (chosenTab.value = name)}
          >
            {name}
          </button>
        ))}
      </div>
      <div class="panel" role="tabpanel" aria-label={current}>
        <Panel />
      </div>
    </div>
  );
}
