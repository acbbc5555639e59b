// The board, drawn as SVG.

import type { Layout, Step } from "#bindings";
import { byId, shape } from "./dom.ts";

export function drawBoard(
  { size, squares }: Layout,
  { pieces, touched }: Pick<Step, "pieces" | "touched">,
  isFlipped: boolean,
): void {
  const turned = (coordinate: number) => (isFlipped ? size - 1 - coordinate : coordinate);
  const cells = squares.map(({ row, column, name }, index) => {
    const [x, y, piece] = [turned(column), turned(row), pieces[index]];
    const ring = (r: number, kind: string) => shape("circle", { cx: x + 0.5, cy: y + 0.53, r, class: kind });
    const cell = shape("g", { "data-index": index });
    cell.append(
      shape("rect", { x, y, width: 1, height: 1, class: touched.includes(index) ? "touched" : "" }),
      shape("text", { x: x + 0.03, y: y + 0.19 }, name),
      ...(piece === "e" ? [] : [ring(0.36, "wW".includes(piece) ? "white" : "black")]),
      ...("WB".includes(piece) ? [ring(0.18, "crown")] : []),
    );
    return cell;
  });
  byId("board").setAttribute("viewBox", `0 0 ${size} ${size}`);
  byId("board").replaceChildren(...cells);
}
