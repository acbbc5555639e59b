// The engine's best lines, shown while the user analyses.

import { byId, element } from "../shared/dom.ts";
import { chancesText } from "../shared/graph.ts";
import type { Fields } from "./engine.ts";

/** In Hub's scores, this many men or more stand for a win. */
const WINNING_SCORE = 80;

/** `men` is a score for White. */
function verdictOf(men: number, isProven: boolean): string {
  if (Math.abs(men) >= WINNING_SCORE) return `${men > 0 ? "White" : "Black"} ${isProven ? "wins" : "should win"}`;
  return isProven ? "Proven draw" : (men < 0 ? "" : "+") + men.toFixed(2);
}

/** Shows an `info` line of a search for the side `turn`. `moves` are those of its `pv`. */
export function showLine(info: Fields, turn: string, moves: string[], onChoose: () => void): void {
  const { score, wdl, proven, depth, "multi-pv": rank } = info;
  const isWhite = turn === "White";
  const [win, , loss] = wdl.split(" ").map((thousandths) => Number(thousandths) / 1000);
  const verdict = verdictOf(isWhite ? Number(score) : -Number(score), Boolean(proven));
  const button = element("button.move", element("strong", verdict), ` ${moves.join(" ")}`);
  // The next `info` may replace the button before a click is complete, so act when it is pressed.
  button.onpointerdown = (event) => event.button === 0 && onChoose();
  button.onkeydown = ({ key }) => key === "Enter" && onChoose();
  const hint = element("div.hint", `${chancesText(isWhite ? [win, loss] : [loss, win])} · depth ${depth}`);
  byId("lines").children[Number(rank) - 1]?.replaceChildren(button, rank === "1" ? hint : "");
}
