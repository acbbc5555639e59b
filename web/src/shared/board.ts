// The board that the report and the page share. These scripts are joined into one module.

/**
 * @typedef {{row: number, column: number, name: string}} Square
 * @typedef {{size: number, squares: Square[]}} Layout
 * @typedef {{pieces: string, fen: string, touched?: number[]}} Diagram
 *   `pieces` has one of Hub's letters for each square, and `touched` the places of the last move.
 */

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * A string among `children` becomes text, never markup.
 * @param {string} name a tag, and its class after a dot
 * @param {...(Node | string)} children
 */
function element(name, ...children) {
  const [tag, kind] = name.split(".");
  const made = document.createElement(tag);
  if (kind) made.className = kind;
  made.append(...children);
  return made;
}

/**
 * @param {string} name
 * @param {Record<string, string | number>} attributes
 */
function shape(name, attributes, text = "") {
  const made = document.createElementNS(byId("board").namespaceURI, name);
  for (const [key, value] of Object.entries(attributes)) made.setAttribute(key, String(value));
  made.textContent = text;
  return made;
}

/**
 * @param {Layout} layout
 * @param {Diagram} diagram
 * @param {boolean} isFlipped
 */
function drawBoard({ size, squares }, { pieces, touched = [] }, isFlipped) {
  const turned = (/** @type {number} */ place) => (isFlipped ? size - 1 - place : place);
  const cells = squares.map(({ row, column, name }, place) => {
    const [x, y, piece] = [turned(column), turned(row), pieces[place]];
    /** @type {(r: number, kind: string) => Element} */
    const ring = (r, kind) => shape("circle", { cx: x + 0.5, cy: y + 0.53, r, class: kind });
    const cell = shape("g", { "data-place": place });
    cell.append(
      shape("rect", { x, y, width: 1, height: 1, class: touched.includes(place) ? "touched" : "" }),
      shape("text", { x: x + 0.03, y: y + 0.19 }, name),
      ...(piece === "e" ? [] : [ring(0.36, "wW".includes(piece) ? "white" : "black")]),
      ...("WB".includes(piece) ? [ring(0.18, "crown")] : []),
    );
    return cell;
  });
  byId("board").setAttribute("viewBox", `0 0 ${size} ${size}`);
  byId("board").replaceChildren(...cells);
}
