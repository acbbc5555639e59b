// What a review has found: the graph of the chances, and how each player has done.

import type { Header, Performance } from "#bindings";
import type { Entry } from "./entries.ts";
import { MARKS } from "./move-list.tsx";
import { PieceIcon } from "./piece.tsx";
import { inOrder, nameOf, SIDES } from "./wording.ts";

const [WIDTH, HEIGHT] = [400, 110];

interface GraphProps {
  mainLine: Entry[];
  current: Entry;
  onChoose: (node: number) => void;
}

/** White's wins are light, Black's are dark, and the draws lie between them. */
export function Graph({ mainLine, current, onChoose }: GraphProps) {
  const points = mainLine.flatMap(({ step: { node, evaluation } }) => (evaluation ? [{ node, ...evaluation }] : []));
  if (points.length < 2) return null;
  const x = (index: number) => (WIDTH * index) / (points.length - 1);
  const whiteY = (index: number) => HEIGHT * (1 - points[index].chances[0]);
  const blackY = (index: number) => HEIGHT * points[index].chances[1];
  const area = (y: (index: number) => number, edge: number) =>
    `0,${edge} ${points.map((_, index) => `${x(index)},${y(index)}`).join(" ")} ${WIDTH},${edge}`;
  const cursor = points.findIndex(({ node }) => node === (current.replaces ?? current).step.node);
  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents: The arrow keys reach the same moves.
    <svg
      class="graph"
      viewBox={`0 0 ${WIDTH} ${HEIGHT}`}
      role="img"
      aria-label="The chances by move. White's are light and Black's are dark."
      onClick={({ currentTarget, clientX }) => {
        const { left, width } = currentTarget.getBoundingClientRect();
        onChoose((points[Math.round(((points.length - 1) * (clientX - left)) / width)] ?? points[0]).node);
      }}
    >
      <polygon class="white" points={area(whiteY, HEIGHT)} />
      <polygon class="black" points={area(blackY, 0)} />
      {cursor >= 0 && <line x1={x(cursor)} x2={x(cursor)} y2={HEIGHT} />}
      {points.map(
        ({ node, advice }, index) =>
          advice && (
            <circle
              key={node}
              class={MARKS[advice.mark]}
              cx={x(index)}
              cy={6 + ((HEIGHT - 12) * (whiteY(index) + blackY(index))) / (2 * HEIGHT)}
              r="4.5"
            />
          ),
      )}
    </svg>
  );
}

/** `players` are White's and Black's. */
export function Performances({ header, players }: { header: Header; players: Performance[] }) {
  if (players.length === 0) return null;
  return (
    <table class="performances">
      <thead>
        <tr>
          <td />
          <th>Accuracy</th>
          <th>Mistakes</th>
          <th>Blunders</th>
        </tr>
      </thead>
      <tbody>
        {inOrder(header).map((side) => {
          const { accuracy, mistakes, blunders } = players[SIDES.indexOf(side)];
          return (
            <tr key={side}>
              <th>
                <PieceIcon piece={side[0].toLowerCase()} />
                {nameOf(header, side)}
              </th>
              <td>{typeof accuracy === "number" ? `${Math.round(accuracy)}%` : "–"}</td>
              <td class={mistakes > 0 ? "mistake" : ""}>{mistakes}</td>
              <td class={blunders > 0 ? "blunder" : ""}>{blunders}</td>
            </tr>
          );
        })}
      </tbody>
    </table>
  );
}
