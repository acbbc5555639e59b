import { Search, Undo2 } from "lucide";
import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import type { GameTree, ReportedGame, Step } from "#bindings";
import { Board, sceneOf } from "../view/board.tsx";
import { Button, CopyField } from "../view/controls.tsx";
import { type Direction, Entries, mistakesOf } from "../view/entries.ts";
import { MARKS, MoveList } from "../view/move-list.tsx";
import { isKeyTaken, Navigation, STEP_KEYS } from "../view/navigation.tsx";
import { Graph, Performances } from "../view/review.tsx";
import { chancesText, dateText, playersOf, resultText, stepTitle, variantTitle } from "../view/wording.ts";
import { usePlace } from "./address.ts";
import { lineText, positionText } from "./copies.ts";

export function Report({ games }: { games: ReportedGame[] }) {
  const [{ index, node }, go] = usePlace(games.length);
  const game = games[index];
  const { header, tree } = game;
  const variant = header.variant && variantTitle(header.variant) + (header.isGuess ? ", which is a guess" : "");
  const facts = [resultText(header), header.event, header.site, dateText(header.date), variant];
  const hasSeveralFiles = useMemo(() => games.some(({ file }) => file !== games[0].file), [games]);
  const options = useMemo(
    () =>
      games.map(({ file, number, header }, place) => (
        <option key={place} value={place}>
          {`${hasSeveralFiles ? `${file}, ` : ""}${number}. ${playersOf(header)}${header.error ? " (error)" : ""}`}
        </option>
      )),
    [games, hasSeveralFiles],
  );
  const title = game.file ? playersOf(header) : "Analysis of a position";
  useLayoutEffect(() => {
    document.title = title;
  }, [title]);
  return (
    <>
      <header>
        <div>
          <h1>{title}</h1>
          <p class="facts faint">{facts.filter(Boolean).join(" · ")}</p>
        </div>
        {games.length > 1 && (
          <select
            aria-label="Game"
            value={index}
            onChange={({ currentTarget }) => go({ index: Number(currentTarget.value) })}
          >
            {options}
          </select>
        )}
        {header.error && (
          <p class="error" role="alert">
            {header.error}
          </p>
        )}
      </header>
      {tree && (
        <Game
          key={index}
          game={game}
          tree={tree}
          node={node ?? game.opening}
          onChoose={(node) => go({ index, node })}
        />
      )}
    </>
  );
}

interface GameProps {
  game: ReportedGame;
  tree: GameTree;
  node: number;
  onChoose: (node: number) => void;
}

function Game({ game: { header, players }, tree, node, onChoose }: GameProps) {
  const entries = useMemo(() => new Entries(tree), [tree]);
  const entry = entries.byNode.get(node) ?? entries.start;
  const [isFlipped, setFlipped] = useState(false);
  /** The node at which the user asked for a mistake, in a game that has none. */
  const [askedAt, setAskedAt] = useState<number>();
  const step = (direction: Direction) => onChoose(entries.neighbour(entry, direction).step.node);
  useLayoutEffect(() => {
    document.onkeydown = (event) => {
      const isChoosingGame = event.target instanceof HTMLSelectElement && /Up|Down/.test(event.key);
      if (isKeyTaken(event) || isChoosingGame || event.ctrlKey || event.metaKey) return;
      if (event.key === "f") setFlipped(!isFlipped);
      if (!(event.key in STEP_KEYS)) return;
      event.preventDefault();
      step(STEP_KEYS[event.key]);
    };
    return () => {
      document.onkeydown = null;
    };
  });
  // After the last mistake comes the first again.
  const showNextMistake = () => {
    const [mistakes, here] = [mistakesOf(entries), entries.mainLine.indexOf(entry.replaces ?? entry)];
    const next = mistakes.find((mistake) => entries.mainLine.indexOf(mistake) > here) ?? mistakes[0];
    if (next) onChoose(next.step.node);
    else setAskedAt(node);
  };
  return (
    <main>
      <section class="table">
        <Board layout={tree.layout} scene={sceneOf(entry)} isFlipped={isFlipped} />
        <Navigation onStep={step} onFlip={() => setFlipped(!isFlipped)}>
          {players.length > 0 && (
            <Button kind="quiet" icon={Search} title="The next mistake" onClick={showNextMistake}>
              Next ?
            </Button>
          )}
        </Navigation>
      </section>
      <section class="card course">
        <div class="verdict" aria-live="polite">
          <Verdict step={entry.step} />
          {askedAt === node && <p class="good">No move of this game is marked as a mistake.</p>}
          {entry.replaces && (
            <Button icon={Undo2} label="Back to the game" shortcut="Esc" onClick={() => step("leave")} />
          )}
        </div>
        <MoveList start={tree.start} steps={tree.steps} current={entry.step.node} onChoose={onChoose} />
      </section>
      <section class="card summary">
        <Graph mainLine={entries.mainLine} current={entry} onChoose={onChoose} />
        <Performances header={header} players={players} />
        <p class="faint">Scores are in men, for White.</p>
        <CopyField label="FEN" text={positionText(tree, entry)} />
        <CopyField label="Moves" text={lineText(tree, entry)} />
      </section>
    </main>
  );
}

function Verdict({ step }: { step: Step }) {
  const { score, chances, advice } = step.evaluation ?? {};
  return (
    <>
      <h2>
        {stepTitle(step)} <span>{score}</span>
      </h2>
      {advice && <p class={MARKS[advice.mark]}>{`${advice.name} by ${advice.side}. Better: ${advice.better[0]}`}</p>}
      {chances && <p class="faint">{chancesText(chances)}</p>}
    </>
  );
}
