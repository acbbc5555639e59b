// Choosing a move on the board, by click, drag or touch.

/**
 * @param {(from: number, to: number) => void} moved
 * @param {(place: number) => boolean} pressed returns whether a move may start there
 */
function watchBoard(pressed, moved) {
  const board = byId("board");
  /** @type {number | undefined} */
  let from;
  /** @param {PointerEvent} event */
  const placeOf = ({ clientX, clientY }) => {
    const cell = document.elementsFromPoint(clientX, clientY).find(({ tagName }) => tagName === "rect");
    return Number(cell?.parentElement?.dataset.place ?? -1);
  };
  /** @type {{x: number, y: number, rings: SVGElement[]} | undefined} */
  let drag;

  board.onpointerdown = (event) => {
    const [place, earlier] = [placeOf(event), from];
    const isTarget = board.querySelector(`[data-place="${place}"] .target`);
    from = undefined;
    if (earlier !== undefined && isTarget) return moved(earlier, place);
    if (place < 0 || !pressed(place)) return;
    from = place;
    const cell = board.querySelector(`[data-place="${place}"]`);
    // The last thing drawn lies on top.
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
    const place = placeOf(event);
    if (drag && event.type === "pointerup" && from !== undefined && place >= 0 && place !== from) moved(from, place);
    drag = undefined;
  };
}

/** @param {number[]} places */
function markTargets(places) {
  for (const rect of byId("board").querySelectorAll("rect")) {
    rect.classList.toggle("target", places.includes(Number(rect.parentElement?.dataset.place)));
  }
}
