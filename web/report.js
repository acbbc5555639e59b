// Built from web/src by 'npm run report'. Do not edit.

// src/shared/dom.ts
var byId = (id) => document.getElementById(id);
var field = (id) => byId(id);
function element(name, ...children) {
  const [tag, className] = name.split(".");
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}
function shape(tag, attributes, text = "") {
  const made = document.createElementNS(byId("board").namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.textContent = text;
  return made;
}
function copyField(id) {
  field(id).select();
  navigator.clipboard?.writeText(field(id).value).catch(() => {
  });
}

// src/shared/board.ts
function drawBoard({ size, squares }, { pieces, touched }, isFlipped2) {
  const turned = (coordinate) => isFlipped2 ? size - 1 - coordinate : coordinate;
  const cells = squares.map(({ row, column, name }, index) => {
    const [x, y, piece] = [turned(column), turned(row), pieces[index]];
    const ring = (r, kind) => shape("circle", { cx: x + 0.5, cy: y + 0.53, r, class: kind });
    const cell = shape("g", { "data-index": index });
    cell.append(
      shape("rect", { x, y, width: 1, height: 1, class: touched.includes(index) ? "touched" : "" }),
      shape("text", { x: x + 0.03, y: y + 0.19 }, name),
      ...piece === "e" ? [] : [ring(0.36, "wW".includes(piece) ? "white" : "black")],
      ..."WB".includes(piece) ? [ring(0.18, "crown")] : []
    );
    return cell;
  });
  byId("board").setAttribute("viewBox", `0 0 ${size} ${size}`);
  byId("board").replaceChildren(...cells);
}

// src/shared/graph.ts
var WIDTH = 400;
var HEIGHT = 100;
function drawGraph(entries, current, choose) {
  const graph = byId("graph");
  const last = Math.max(entries.length - 1, 1);
  const x = (entry) => WIDTH * entries.indexOf(entry) / last;
  const whiteY = ({ step }) => HEIGHT * (1 - (step.evaluation?.chances[0] ?? 0));
  const blackY = ({ step }) => HEIGHT * (step.evaluation?.chances[1] ?? 0);
  const area = (kind, y, edge) => {
    const curve = entries.map((entry, ply) => `${WIDTH * ply / last},${y(entry)}`);
    return shape("polygon", { class: kind, points: `0,${edge} ${curve.join(" ")} ${WIDTH},${edge}` });
  };
  const dot = (entry) => shape("circle", { cx: x(entry), cy: (whiteY(entry) + blackY(entry)) / 2, r: 3 });
  graph.replaceChildren(
    area("white", whiteY, HEIGHT),
    area("black", blackY, 0),
    shape("line", { id: "cursor", x1: x(current), x2: x(current), y2: HEIGHT }),
    ...entries.filter(({ step }) => step.evaluation?.advice).map(dot)
  );
  graph.onclick = (event) => {
    const { left, width } = graph.getBoundingClientRect();
    choose(entries[Math.round(last * (event.clientX - left) / width)] ?? entries[0]);
  };
}
function chancesText(chances) {
  const [white, black] = chances.map((chance) => Math.round(100 * chance));
  return `White ${white}% · draw ${Math.max(0, 100 - white - black)}% · Black ${black}%`;
}

// src/shared/moves.ts
var MoveList = class {
  start;
  /** The start and the moves of the main line. */
  mainLine;
  /** Every entry by its node, in the order in which they are shown. */
  entries = /* @__PURE__ */ new Map();
  #choose;
  constructor({ start, steps }, choose) {
    this.#choose = choose;
    this.start = { step: start };
    this.entries.set(start.node, this.start);
    byId("moves").replaceChildren(...this.#remarks(this.start, start.remarks), ...this.#line(steps));
    this.mainLine = [...this.entries.values()].filter(({ replaces }) => !replaces);
    this.start.next = this.mainLine[1];
  }
  /** The entry that a key or a button leads to. It is `from` itself if there is nowhere to go. */
  neighbour(from, direction) {
    const { previous: back, next: forward, replaces: leave } = from;
    return { first: this.start, back, forward, last: this.mainLine.at(-1), leave }[direction] ?? from;
  }
  #line(steps, replaces) {
    let last;
    return steps.flatMap((step) => {
      const isAfterBreak = !last || last.step.remarks.some(({ kind }) => kind !== "clock");
      const button = element("button.move", shownNumber(step, isAfterBreak) + step.text + step.marks);
      const advice = step.evaluation?.advice;
      if (advice) button.append(element("span.faulty", (step.marks ? " " : "") + advice.mark));
      const entry = { step, button, previous: this.entries.get(step.parent), replaces };
      button.onclick = () => this.#choose(entry);
      this.entries.set(step.node, entry);
      if (last) last.next = entry;
      last = entry;
      return [button, ...this.#remarks(entry, step.remarks)];
    });
  }
  #remarks(owner, remarks) {
    return remarks.map((remark) => remark.kind === "variation" ? this.#variation(owner, remark) : textOf(remark));
  }
  #variation(owner, { title, remarks, steps }) {
    return element(
      title ? "div.better" : "div.variation",
      ...title ? [element("span.faulty", title)] : [],
      ...this.#remarks(owner, remarks),
      ...this.#line(steps, owner.replaces ?? owner)
    );
  }
};
var ELEMENTS = { comment: "span.comment", clock: "time.clock", unplayed: "span.unplayed", error: "span.faulty" };
function textOf(remark) {
  const made = element(ELEMENTS[remark.kind], remark.text);
  if (remark.kind === "clock") made.title = remark.title;
  return made;
}
var commentsOf = ({ remarks }) => remarks.filter((remark) => remark.kind === "comment" || remark.kind === "clock").map(textOf);
function shownNumber({ number }, isAfterBreak) {
  return number && (isAfterBreak || !number.endsWith("...")) ? `${number} ` : "";
}
function movesText(entries) {
  return entries.map(({ step }, index) => shownNumber(step, index === 0) + step.text).join(" ");
}
function pathTo(entry) {
  const path = [];
  for (let at = entry; at.previous; at = at.previous) path.unshift(at);
  return path;
}
function lineThrough(entry) {
  const line = pathTo(entry);
  for (let at = entry.next; at; at = at.next) line.push(at);
  return line;
}
function markCurrent({ button }) {
  const list = byId("moves");
  list.querySelector("[aria-current]")?.removeAttribute("aria-current");
  button?.setAttribute("aria-current", "step");
  list.scrollTop = (button?.offsetTop ?? 0) - list.clientHeight / 2;
}

// src/shared/navigation.ts
var DIRECTIONS = ["first", "back", "forward", "last", "leave"];
var KEYS = {
  Home: "first",
  ArrowLeft: "back",
  ArrowRight: "forward",
  End: "last",
  Escape: "leave"
};
function watchNavigation(step) {
  for (const direction of DIRECTIONS) byId(direction).onclick = () => step(direction);
  document.onkeydown = (event) => {
    const isTyping = event.target instanceof Element && event.target.matches("input, textarea");
    if (event.key in KEYS && !isTyping && !event.altKey && !event.metaKey) {
      event.preventDefault();
      step(KEYS[event.key]);
    }
  };
}

// src/report.ts
var selector = byId("games");
var games = [...document.querySelectorAll("script.game")].map((data) => JSON.parse(data.textContent));
var view;
var isFlipped = false;
var openerFirst = ({ opener }, sides) => opener === "White" ? sides : sides.toReversed();
var titleOf = (game) => openerFirst(game, game.names).join(" – ");
function resultText({ names, winner, result }) {
  if (!winner) return "";
  const name = names[winner === "White" ? 0 : 1];
  const verdict = winner === "draw" ? "drawn" : `${name === winner ? name : `${name} (${winner})`} won`;
  return result ? `${result}, ${verdict}` : verdict;
}
function writeHeader(game) {
  document.title = byId("players").textContent = titleOf(game);
  const tag = (wanted) => game.tags.find(([name]) => name.toLowerCase() === wanted)?.[1] ?? "";
  const facts = ["event", "site", "date"].map(tag).filter((value) => !/^[?.*\s]*$/.test(value));
  byId("facts").textContent = [resultText(game), ...facts, game.variant].filter(Boolean).join(" · ");
  byId("error").textContent = game.error ?? "";
  const rows = game.players.map(({ name, mistakes, blunders, accuracy }) => {
    const values = [mistakes, blunders, accuracy === null ? "–" : `${accuracy}%`];
    return element("tr", element("th", name), ...values.map((value) => element("td", String(value))));
  });
  byId("counts").replaceChildren(...openerFirst(game, rows));
}
function writeNote(step) {
  const { number, text, marks } = step;
  const { score, chances, advice } = step.evaluation ?? {};
  const title = text ? `${number} ${text}${marks || (advice?.mark ?? "")}`.trim() : "Start";
  const parts = [element("strong", title), ` ${score ?? ""} `];
  if (chances) parts.push(element("span.hint", chancesText(chances)));
  const verdict = advice && element("p.faulty", `${advice.name} by ${advice.side}. Better: ${advice.better[0]}`);
  byId("note").replaceChildren(element("p", ...parts), verdict ?? "", ...commentsOf(step));
}
function show(entry) {
  const { tree } = games[selector.selectedIndex];
  if (!view || !tree) return;
  view.current = entry;
  drawBoard(tree.layout, entry.step, isFlipped);
  drawGraph(view.list.mainLine, entry.replaces ?? entry, show);
  writeNote(entry.step);
  byId("leave").hidden = !entry.replaces;
  markCurrent(entry);
  field("fen").value = entry.step.fen;
  field("line").value = movesText(lineThrough(entry));
}
function openGame() {
  const index = Number(location.hash.slice(1)) - 1;
  selector.selectedIndex = index in games ? index : 0;
  const game = games[selector.selectedIndex];
  writeHeader(game);
  byId("game").hidden = !game.tree;
  const list = game.tree && new MoveList(game.tree, show);
  view = list && { list, current: list.start };
  if (list) show(list.start);
}
function showNextMistake() {
  if (!view) return;
  const { list, current } = view;
  const later = list.mainLine.slice(list.mainLine.indexOf(current.replaces ?? current) + 1);
  show([...later, ...list.mainLine].find(({ step }) => step.evaluation?.advice) ?? current);
}
watchNavigation((direction) => view && show(view.list.neighbour(view.current, direction)));
byId("fault").onclick = showNextMistake;
byId("flip").onclick = () => {
  isFlipped = !isFlipped;
  if (view) show(view.current);
};
for (const id of ["fen", "line"]) byId(`copy-${id}`).onclick = () => copyField(id);
var hasSeveralFiles = games.some(({ file }) => file !== games[0].file);
for (const game of games) {
  const file = hasSeveralFiles ? `${game.file}, ` : "";
  selector.append(element("option", `${file}${game.number}. ${titleOf(game)}${game.error ? " (error)" : ""}`));
}
selector.hidden = games.length < 2;
selector.onchange = () => {
  location.hash = String(selector.selectedIndex + 1);
};
if (games.length > 0) {
  for (const event of ["hashchange", "pageshow"]) addEventListener(event, openGame);
  openGame();
} else {
  byId("error").textContent = "No game could be read.";
}
