// The graph of each side's chances along a game.

import { byId, shape } from "./dom.ts";
import type { Entry } from "./moves.ts";

const WIDTH = 400;
const HEIGHT = 100;

/**
 * White's wins are light, Black's are dark, and the draws lie between them.
 * `entries` holds the start and the main line.
 */
export function drawGraph(entries: Entry[], current: Entry, choose: (entry: Entry) => void): void {
  const graph = byId("graph");
  const last = Math.max(entries.length - 1, 1);
  const x = (entry: Entry) => (WIDTH * entries.indexOf(entry)) / last;
  const whiteY = ({ step }: Entry) => HEIGHT * (1 - (step.evaluation?.chances[0] ?? 0));
  const blackY = ({ step }: Entry) => HEIGHT * (step.evaluation?.chances[1] ?? 0);
  const area = (kind: string, y: (entry: Entry) => number, edge: number) => {
    const curve = entries.map((entry, ply) => `${(WIDTH * ply) / last},${y(entry)}`);
    return shape("polygon", { class: kind, points: `0,${edge} ${curve.join(" ")} ${WIDTH},${edge}` });
  };
  const dot = (entry: Entry) => shape("circle", { cx: x(entry), cy: (whiteY(entry) + blackY(entry)) / 2, r: 3 });
  graph.replaceChildren(
    area("white", whiteY, HEIGHT),
    area("black", blackY, 0),
    shape("line", { id: "cursor", x1: x(current), x2: x(current), y2: HEIGHT }),
    ...entries.filter(({ step }) => step.evaluation?.advice).map(dot),
  );
  graph.onclick = (event) => {
    const { left, width } = graph.getBoundingClientRect();
    choose(entries[Math.round((last * (event.clientX - left)) / width)] ?? entries[0]);
  };
}

/** Takes the chances that White wins and that Black wins. */
export function chancesText(chances: [number, number]): string {
  const [white, black] = chances.map((chance) => Math.round(100 * chance));
  return `White ${white}% · draw ${Math.max(0, 100 - white - black)}% · Black ${black}%`;
}
