// The page: one game, which is played against the engine or analysed.

import initialise, {
  GameRecord,
  type GameTree,
  gameTitles,
  hasBook,
  type Outlook,
  setUpFen,
  variantNames,
} from "#bindings";
import { drawBoard } from "../shared/board.ts";
import { byId, copyField, element, field } from "../shared/dom.ts";
import { drawGraph } from "../shared/graph.ts";
import { type Entry, MoveList, markCurrent, pathTo } from "../shared/moves.ts";
import { watchNavigation } from "../shared/navigation.ts";
import { loadModule } from "../shared/wasm.ts";
import { Engine, type Fields, startAnnotation } from "./engine.ts";
import { showLine } from "./lines.ts";
import { markTargets, watchBoard } from "./pointer.ts";
import { type Mode, retrieve, type State, setAside, store } from "./storage.ts";

const LINES = 3;
const SHOWN_PLIES = 10;
const MAX_FILE_BYTES = 20_000_000;

let module: WebAssembly.Module;
let engine: Engine;
let state: State;
/** `state.record` as it is drawn. `redraw` renews this and the list after every edit. */
let tree: GameTree;
let list: MoveList;
let current: Entry;
let outlook: Outlook;
/** The pieces of a position that is being set up, with one letter for each square. */
let draft: string[] | undefined;
let annotator: Worker | undefined;
let openedFile: Uint8Array = new Uint8Array();

function showError(error: unknown): void {
  byId("error").textContent = error instanceof Error ? error.message : String(error);
}

/** Runs what the user has asked for. If it fails, they are told why, and the game stays as it was. */
async function attempt(action: () => unknown): Promise<void> {
  showError("");
  try {
    await action();
  } catch (error) {
    showError(error);
  }
}

function redraw(): void {
  tree = state.record.tree();
  list = new MoveList(tree, show);
}

/** Draws the game again after an edit, and shows one of its nodes. */
function showEdited(node: number): void {
  redraw();
  show(list.entries.get(node) ?? list.start);
}

function show(entry: Entry): void {
  const { record, mode, isFlipped } = state;
  const { step, replaces } = entry;
  [current, draft, outlook] = [entry, undefined, record.outlook(step.node)];
  document.body.className = mode;
  for (const id of ["play", "analyse"]) byId(id).setAttribute("aria-pressed", String(id === mode));
  drawBoard(tree.layout, step, isFlipped);
  markCurrent(entry);
  byId("graph").style.display = tree.start.evaluation ? "" : "none";
  drawGraph(list.mainLine, replaces ?? entry, show);
  byId("leave").hidden = !replaces;
  byId("choices").replaceChildren();
  byId("legal").replaceChildren(...outlook.legal.map(({ text }) => element("option", text)));
  const position = new URLSearchParams({ variant: tree.variant, fen: step.fen });
  field("fen").value = step.fen;
  field("link").value = `${location.href.split("#")[0]}#${position}`;
  state.path = pathTo(entry).map(({ step }) => step.text);
  think();
  try {
    store("current", state);
  } catch {
    showError("The browser does not let this game be kept. Save it before you leave.");
  }
}

const isEnginesTurn = () => state.mode === "play" && !current.next && !outlook.ending && outlook.turn !== state.person;

/** Says whose move it is, and has the engine play or analyse. */
function think(): void {
  const { mode, skill } = state;
  engine.cancel();
  for (const id of ["lines", "notice"]) byId(id).replaceChildren();
  const lastMove = current.step.text ? `${current.step.text}. ` : "";
  const waitingFor = isEnginesTurn() ? "damengine is thinking." : `${outlook.turn} to move.`;
  byId("status").textContent = lastMove + (outlook.ending ?? waitingFor);
  const lineCount = mode === "play" ? 1 : LINES;
  // Asked for a book that it lacks, the engine would send a notice that is of no use on the page.
  const book = hasBook(tree.variant);
  engine.prepare(tree.variant, { book, variety: true, wdl: true, skill, "multi-pv": lineCount });
  if (isEnginesTurn()) {
    engine.go(outlook.game, "think move-time=1", { done: ({ move }) => move && play(move) });
  } else if (mode === "analyse" && !outlook.ending) {
    byId("lines").append(...outlook.legal.slice(0, LINES).map(() => element("li")));
    engine.go(outlook.game, "analyze move-time=30", { info: showInfo });
  }
}

function showInfo(info: Fields): void {
  const moves = state.record.moveTexts(current.step.node, info.pv.split(" ").slice(0, SHOWN_PLIES).join(" "));
  showLine(info, outlook.turn, moves, () => play(moves[0]));
}

/** Plays one or more moves. In a game they replace what followed, and in analysis they are a variation. */
function play(moves: string): void {
  const node = state.record.play(current.step.node, moves, state.mode === "play");
  stopAnnotating();
  showEdited(node);
}

function drawDraft(pieces: string[]): void {
  drawBoard(tree.layout, { pieces: pieces.join(""), touched: [] }, state.isFlipped);
}

/** Returns whether a move may start on that square. */
function pressSquare(index: number): boolean {
  if (draft) {
    draft[index] = draft[index] === field("piece").value ? "e" : field("piece").value;
    drawDraft(draft);
    return false;
  }
  const moves = isEnginesTurn() ? [] : outlook.legal.filter(({ from }) => from === index);
  markTargets(moves.map(({ to }) => to));
  return moves.length > 0;
}

/** Plays the move between two squares, or asks which one if several captures fit. */
function movePiece(from: number, to: number): void {
  const moves = outlook.legal.filter((move) => move.from === from && move.to === to);
  const buttons = moves.map(({ text, captured }) => {
    const button = element("button", text);
    button.onclick = () => play(text);
    button.onfocus = button.onpointerenter = () => markTargets(captured);
    return button;
  });
  if (moves.length === 1) play(moves[0].text);
  else byId("choices").replaceChildren(...(buttons.length > 0 ? ["Which capture? ", ...buttons] : []));
}

/** Replaces the game. The one before can be brought back. */
function begin(record: GameRecord, mode: Mode): void {
  stopAnnotating();
  if (tree.steps.length > 0) store("earlier", state);
  const person = field("colour").value || record.opener();
  if (mode === "play") {
    for (const side of ["White", "Black"]) record.setTag(side, side === person ? "Player" : "damengine");
  }
  const isFlipped = mode === "play" && person !== record.opener();
  restore({ record, mode, person, skill: field("skill").value, path: [], isFlipped });
}

function restore(saved: State): void {
  state = saved;
  redraw();
  const [name, ...houseRules] = tree.variant.split(" ");
  [field("variant").value, field("rules").value, field("skill").value] = [name, houseRules.join(" "), state.skill];
  // Several lines may start with the same move, so follow all of them.
  const entries = [...list.entries.values()];
  let reached = [list.start];
  for (const text of state.path) {
    const next = entries.filter(({ previous, step }) => step.text === text && previous && reached.includes(previous));
    if (next.length === 0) break;
    reached = next;
  }
  show(reached[0]);
}

const chosenVariant = () => `${field("variant").value} ${field("rules").value}`.trim();

/** Opens a FEN, or one game of a PDN text. */
function load(file: Uint8Array, index = 0): void {
  const [text, variant] = [new TextDecoder().decode(file).trim(), chosenVariant()];
  if (/^[WB]:[^\n]*$/i.test(text)) {
    begin(new GameRecord(variant, text), "analyse");
    return;
  }
  if (file !== openedFile) {
    const titles = gameTitles(file);
    byId("games").replaceChildren(...titles.map((title, index) => element("option", `${index + 1}. ${title}`)));
    [openedFile, byId("games").hidden] = [file, titles.length < 2];
  }
  // The selector decides only if the text names no variant and the user has changed the default.
  const usesSelector = variant !== "normal" && !/\[\s*(GameType|Variant)\b/i.test(text);
  begin(GameRecord.fromFile(file, index, usesSelector ? variant : undefined), "analyse");
}

function stopAnnotating(): void {
  annotator?.terminate();
  annotator = undefined;
  byId("annotate").textContent = "Annotate the game";
}

function annotate(): void {
  let searched = 0;
  engine.cancel();
  annotator = startAnnotation(module, state.record.pdn(), {
    progress() {
      searched += 1;
      byId("annotate").textContent = `Stop at ${searched} of ${list.mainLine.length}`;
    },
    done(game) {
      stopAnnotating();
      attempt(() => restore({ ...state, record: GameRecord.fromSaved(game) }));
    },
    error(message) {
      stopAnnotating();
      showError(message);
    },
  });
}

function download(name: string, text: string): void {
  const address = URL.createObjectURL(new Blob([text], { type: "text/plain" }));
  Object.assign(element("a"), { href: address, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(address), 10_000);
}

function switchTo(mode: Mode): void {
  if (mode === "play" && state.mode !== "play") state.person = outlook.turn;
  state.mode = mode;
  show(current);
}

/** What each button does, by its id. */
const commands: Record<string, () => unknown> = {
  play: () => switchTo("play"),
  analyse: () => switchTo("analyse"),
  new: () => begin(new GameRecord(chosenVariant()), state.mode),
  flip() {
    state.isFlipped = !state.isFlipped;
    show(current);
  },
  undo() {
    const node = state.record.takeBack(current.step.node, state.person);
    stopAnnotating();
    showEdited(node);
  },
  earlier() {
    const earlier = retrieve("earlier");
    if (!earlier) throw new Error("There is no earlier game.");
    stopAnnotating();
    store("earlier", state);
    restore(earlier);
  },
  annotate: () => (annotator ? stopAnnotating() : annotate()),
  "set-up"() {
    engine.cancel();
    draft = [...current.step.pieces];
    field("turn").value = outlook.turn;
    document.body.className = "set-up";
  },
  clear: () => draft && drawDraft(draft.fill("e")),
  cancel: () => show(current),
  accept() {
    const fen = setUpFen(tree.variant, draft?.join("") ?? "", field("turn").value);
    begin(new GameRecord(tree.variant, fen), "analyse");
  },
  load: () => load(new TextEncoder().encode(field("text").value)),
  "copy-fen": () => copyField("fen"),
  "copy-link": () => copyField("link"),
  "copy-pdn"() {
    field("text").value = state.record.pdn();
    copyField("text");
  },
  "save-pdn": () => download("game.pdn", state.record.pdn()),
  "save-fen": () => download("position.fen", `${current.step.fen}\n`),
};

/** Opens the position in the address, and removes it there so that a reload keeps the moves since. */
function followLink(): void {
  const link = new URLSearchParams(location.hash.slice(1));
  if (!link.has("fen")) return;
  history.replaceState(null, "", location.pathname + location.search);
  begin(new GameRecord(link.get("variant") ?? "normal", link.get("fen") || undefined), "analyse");
}

function playTypedMoves(): void {
  if (isEnginesTurn()) throw new Error("It is damengine's move.");
  // Two squares with a space between them are one move.
  play(field("move").value.replace(/^\s*(\w+)\s+(\w+)\s*$/, "$1-$2"));
  field("move").value = "";
}

async function openChosenFile(): Promise<void> {
  const file = field("file").files?.[0];
  if (!file) return;
  if (file.size > MAX_FILE_BYTES) throw new Error("The page reads files of up to 20 MB.");
  load(new Uint8Array(await file.arrayBuffer()));
}

function listenToUser(): void {
  for (const [id, command] of Object.entries(commands)) byId(id).onclick = () => attempt(command);
  watchBoard(pressSquare, movePiece);
  watchNavigation((direction) => draft || attempt(() => show(list.neighbour(current, direction))));
  byId("typed").onsubmit = (event) => {
    event.preventDefault();
    attempt(playTypedMoves);
  };
  for (const id of ["variant", "rules", "colour"]) byId(id).onchange = () => attempt(commands.new);
  byId("skill").onchange = () => {
    state.skill = field("skill").value;
    show(current);
  };
  byId("games").onchange = () => attempt(() => load(openedFile, Number.parseInt(field("games").value, 10) - 1));
  byId("file").onchange = () => attempt(openChosenFile);
  addEventListener("hashchange", () => attempt(followLink));
}

function firstState(): State {
  return { record: new GameRecord("normal"), mode: "play", person: "White", skill: "4", path: [], isFlipped: false };
}

attempt(async () => {
  module = await loadModule();
  await initialise({ module_or_path: module });
  engine = new Engine(module, showError, (notice) => byId("notice").replaceChildren(notice));
  byId("variant").append(...variantNames().map((name) => element("option", name)));
  listenToUser();
  try {
    restore(retrieve("current") ?? firstState());
  } catch (error) {
    setAside("current");
    restore(firstState());
    showError(`The stored game cannot be opened: ${error instanceof Error ? error.message : error}`);
  }
  followLink();
});
