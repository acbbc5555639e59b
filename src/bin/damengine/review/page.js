const [GRAPH_WIDTH, GRAPH_HEIGHT] = [400, 100];
const byId = (id) => document.getElementById(id);

/** What is shown: a ply of the game, or the `aside`-th move of the better line in its place. */
const view = { game: null, ply: 0, aside: 0, isFlipped: false };
const entries = () => [view.game.start, ...view.game.moves];

/** A string among `children` becomes text, never markup. */
function element(name, ...children) {
  const made = document.createElement(name);
  made.append(...children);
  return made;
}

function shape(name, attributes, text = "") {
  const made = document.createElementNS(byId("board").namespaceURI, name);
  for (const [key, value] of Object.entries(attributes)) made.setAttribute(key, value);
  made.textContent = text;
  return made;
}

function moveButton(text, ply, aside) {
  const button = element("button", text);
  button.className = "move";
  button.onclick = () => show(ply, aside);
  return button;
}

function tag(game, name) {
  const found = game.tags.find(([key]) => key.toLowerCase() === name.toLowerCase());
  return found && !/^[?.*\s]*$/.test(found[1]) ? found[1] : "";
}

const players = (game) => `${tag(game, "White") || "White"} – ${tag(game, "Black") || "Black"}`;
const graphX = (ply) => (GRAPH_WIDTH * ply) / Math.max(view.game.moves.length, 1);
const graphY = (entry) => GRAPH_HEIGHT * (1 - entry.points);

function drawBoard({ pieces, touched }) {
  const { size, squares } = view.game;
  const turned = (place) => (view.isFlipped ? size - 1 - place : place);
  const shapes = squares.flatMap(({ row, column, name }, place) => {
    const [x, y, piece] = [turned(column), turned(row), pieces[place]];
    const ring = (r, kind) => shape("circle", { cx: x + 0.5, cy: y + 0.53, r, class: kind });
    return [
      shape("rect", { x, y, width: 1, height: 1, class: touched.includes(place) ? "touched" : "" }),
      shape("text", { x: x + 0.03, y: y + 0.19 }, name),
      ...(piece === "e" ? [] : [ring(0.36, "wW".includes(piece) ? "white" : "black")]),
      ...("WB".includes(piece) ? [ring(0.18, "crown")] : []),
    ];
  });
  byId("board").setAttribute("viewBox", `0 0 ${size} ${size}`);
  byId("board").replaceChildren(...shapes);
}

function drawGraph() {
  const curve = entries().map((entry, ply) => `${graphX(ply)},${graphY(entry)}`);
  const points = `0,${GRAPH_HEIGHT} ${curve.join(" ")} ${GRAPH_WIDTH},${GRAPH_HEIGHT}`;
  const dots = entries().flatMap((entry, ply) =>
    entry.fault ? [shape("circle", { cx: graphX(ply), cy: graphY(entry), r: 3 })] : [],
  );
  byId("graph").replaceChildren(
    shape("polygon", { points }),
    shape("line", { x2: GRAPH_WIDTH, y1: GRAPH_HEIGHT / 2, y2: GRAPH_HEIGHT / 2 }),
    shape("line", { id: "cursor", y2: GRAPH_HEIGHT }),
    ...dots,
  );
}

function writeNote({ number, step, score, fault, comment }) {
  const title = number ? `${number} ${step.text}${fault?.mark ?? ""}` : "Start";
  const lines = [element("p", element("strong", title), ` ${score}`)];
  if (fault) {
    const better = fault.line.map(({ text }, place) => moveButton(text, view.ply, place + 1));
    better[view.aside - 1]?.setAttribute("aria-current", "step");
    lines.push(element("p", `${fault.name} by ${fault.side}. Better, at ${fault.score}: `, ...better));
  }
  byId("note").replaceChildren(...lines, element("p", element("em", comment)));
}

function show(ply, aside = 0) {
  view.ply = Math.max(0, Math.min(ply, view.game.moves.length));
  const entry = entries()[view.ply];
  view.aside = Math.min(aside, entry.fault?.line.length ?? 0);
  drawBoard(view.aside ? entry.fault.line[view.aside - 1] : entry.step);
  writeNote(entry);
  for (const end of ["x1", "x2"]) byId("cursor").setAttribute(end, graphX(view.ply));

  const list = byId("moves");
  list.querySelector("[aria-current]")?.removeAttribute("aria-current");
  const current = list.children[view.ply - 1];
  current?.setAttribute("aria-current", "step");
  list.scrollTop = (current?.offsetTop ?? 0) - list.clientHeight / 2;
}

function openGame(game) {
  view.game = game;
  document.title = byId("players").textContent = players(game);
  const facts = ["Event", "Site", "Date", "Result"].map((name) => tag(game, name));
  byId("facts").textContent = [...facts, game.variant].filter(Boolean).join(" · ");
  byId("error").textContent = game.error ?? "";
  const list = byId("moves");
  list.replaceChildren();
  game.moves.forEach(({ number, step, fault }, place) => {
    const shownNumber = place > 0 && number.endsWith("...") ? "" : `${number} `;
    const button = moveButton(shownNumber + step.text + (fault?.mark ?? ""), place + 1, 0);
    button.classList.toggle("faulty", Boolean(fault));
    list.append(button);
  });
  drawGraph();
  show(0);
}

const actions = {
  first: () => show(0),
  back: () => (view.aside > 1 ? show(view.ply, view.aside - 1) : show(view.ply - 1)),
  forward: () => (view.aside ? show(view.ply, view.aside + 1) : show(view.ply + 1)),
  last: () => show(Infinity),
  fault() {
    const plies = entries().flatMap((entry, ply) => (entry.fault ? [ply] : []));
    show(plies.find((ply) => ply > view.ply) ?? plies[0] ?? view.ply);
  },
  flip() {
    view.isFlipped = !view.isFlipped;
    show(view.ply, view.aside);
  },
};
const KEYS = { Home: "first", ArrowLeft: "back", ArrowRight: "forward", End: "last" };

document.addEventListener("DOMContentLoaded", () => {
  const games = [...document.querySelectorAll("script.game")].map((data) => JSON.parse(data.text));
  if (games.length === 0) {
    byId("error").textContent = "No game could be read.";
    return;
  }
  const choice = byId("games");
  for (const [place, game] of games.entries()) {
    choice.append(element("option", `${place + 1}. ${players(game)}`));
  }
  choice.hidden = games.length === 1;
  choice.onchange = () => openGame(games[choice.selectedIndex]);
  for (const [id, action] of Object.entries(actions)) byId(id).onclick = action;
  document.onkeydown = (event) => {
    if (event.key in KEYS && event.target !== choice && !event.altKey) {
      event.preventDefault();
      actions[KEYS[event.key]]();
    }
  };
  byId("graph").onclick = (event) => {
    const { left, width } = byId("graph").getBoundingClientRect();
    show(Math.round((view.game.moves.length * (event.clientX - left)) / width));
  };
  openGame(games[0]);
});
