// The report of `analyze --html`.

import type { ReportedGame, Step } from "#bindings";
import { drawBoard } from "./shared/board.ts";
import { byId, copyField, element, field } from "./shared/dom.ts";
import { chancesText, drawGraph } from "./shared/graph.ts";
import { commentsOf, type Entry, lineThrough, MoveList, markCurrent, movesText } from "./shared/moves.ts";
import { watchNavigation } from "./shared/navigation.ts";

const selector = byId("games") as HTMLSelectElement;
const games = [...document.querySelectorAll("script.game")].map((data): ReportedGame => JSON.parse(data.textContent));
/** It is unset for a game that has no position to start from. */
let view: { list: MoveList; current: Entry } | undefined;
let isFlipped = false;

/** Takes White's and Black's, and puts the side that opens first, as a result does. */
const openerFirst = <T>({ opener }: ReportedGame, sides: T[]) => (opener === "White" ? sides : sides.toReversed());

const titleOf = (game: ReportedGame) => openerFirst(game, game.names).join(" – ");

function resultText({ names, winner, result }: ReportedGame): string {
  if (!winner) return "";
  const name = names[winner === "White" ? 0 : 1];
  const verdict = winner === "draw" ? "drawn" : `${name === winner ? name : `${name} (${winner})`} won`;
  return result ? `${result}, ${verdict}` : verdict;
}

function writeHeader(game: ReportedGame): void {
  document.title = byId("players").textContent = titleOf(game);
  const tag = (wanted: string) => game.tags.find(([name]) => name.toLowerCase() === wanted)?.[1] ?? "";
  const facts = ["event", "site", "date"].map(tag).filter((value) => !/^[?.*\s]*$/.test(value));
  byId("facts").textContent = [resultText(game), ...facts, game.variant].filter(Boolean).join(" · ");
  byId("error").textContent = game.error ?? "";
  const rows = game.players.map(({ name, mistakes, blunders, accuracy }) => {
    const values = [mistakes, blunders, accuracy === null ? "–" : `${accuracy}%`];
    return element("tr", element("th", name), ...values.map((value) => element("td", String(value))));
  });
  byId("counts").replaceChildren(...openerFirst(game, rows));
}

function writeNote(step: Step): void {
  const { number, text, marks } = step;
  const { score, chances, advice } = step.evaluation ?? {};
  const title = text ? `${number} ${text}${marks || (advice?.mark ?? "")}`.trim() : "Start";
  const parts = [element("strong", title), ` ${score ?? ""} `];
  if (chances) parts.push(element("span.hint", chancesText(chances)));
  const verdict = advice && element("p.faulty", `${advice.name} by ${advice.side}. Better: ${advice.better[0]}`);
  byId("note").replaceChildren(element("p", ...parts), verdict ?? "", ...commentsOf(step));
}

function show(entry: Entry): void {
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

/** The address says which game is shown, so that Back, Forward and a link all find it. */
function openGame(): void {
  const index = Number(location.hash.slice(1)) - 1;
  selector.selectedIndex = index in games ? index : 0;
  const game = games[selector.selectedIndex];
  writeHeader(game);
  byId("game").hidden = !game.tree;
  const list = game.tree && new MoveList(game.tree, show);
  view = list && { list, current: list.start };
  if (list) show(list.start);
}

/** After the last mistake comes the first again. */
function showNextMistake(): void {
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

const hasSeveralFiles = games.some(({ file }) => file !== games[0].file);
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
