// Choosing a move on the board, by click, drag or touch.

import { byId } from "../shared/dom.ts";

/** The index of the square under the pointer, or -1. */
function squareAt({ clientX, clientY }: PointerEvent): number {
  const rect = document.elementsFromPoint(clientX, clientY).find(({ tagName }) => tagName === "rect");
  return Number(rect?.parentElement?.dataset.index ?? -1);
}

/** `onPress` returns whether a move may start on that square. */
export function watchBoard(onPress: (index: number) => boolean, onMove: (from: number, to: number) => void): void {
  const board = byId("board");
  let from: number | undefined;
  let drag: { x: number; y: number; rings: SVGElement[] } | undefined;

  board.onpointerdown = (event) => {
    const [index, selected] = [squareAt(event), from];
    const isTarget = board.querySelector(`[data-index="${index}"] .target`);
    from = undefined;
    if (selected !== undefined && isTarget) return onMove(selected, index);
    if (index < 0 || !onPress(index)) return;
    from = index;
    const cell = board.querySelector(`[data-index="${index}"]`);
    // SVG draws its last child on top, and the dragged piece has to pass over the others.
    if (cell) board.append(cell);
    drag = { x: event.clientX, y: event.clientY, rings: [...(cell?.querySelectorAll("circle") ?? [])] };
    board.setPointerCapture(event.pointerId);
  };
  board.onpointermove = ({ clientX, clientY }) => {
    if (!drag) return;
    const scale = Number(board.getAttribute("viewBox")?.split(" ")[2]) / board.getBoundingClientRect().width;
    const shift = `translate(${(clientX - drag.x) * scale} ${(clientY - drag.y) * scale})`;
    for (const ring of drag.rings) ring.setAttribute("transform", shift);
  };
  board.onpointerup = board.onpointercancel = (event) => {
    for (const ring of drag?.rings ?? []) ring.removeAttribute("transform");
    const to = squareAt(event);
    if (drag && event.type === "pointerup" && from !== undefined && to >= 0 && to !== from) onMove(from, to);
    drag = undefined;
  };
}

/** Highlights these squares, and no others. */
export function markTargets(indices: number[]): void {
  for (const rect of byId("board").querySelectorAll("rect")) {
    rect.classList.toggle("target", indices.includes(Number(rect.parentElement?.dataset.index)));
  }
}
