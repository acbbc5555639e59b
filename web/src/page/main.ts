// The page: one game, which is played against the engine or analysed.

/**
 * @typedef {object} State all that a reload keeps
 * @property {Tree} tree
 * @property {string[]} path the moves up to the position that is shown
 * @property {"play" | "analyse"} mode
 * @property {string} person
 * @property {string} skill
 * @property {boolean} isFlipped
 *
 * @typedef {{turn: string, legal: Step[], ending: ?{text: string, result: string}}} Outlook
 */

const STORAGE_KEY = "damengine game, version 1";
const LINES = 3;
const SHOWN_PLIES = 10;
const MOST_FILE_BYTES = 20_000_000;

/** @param {string} id */
const field = (id) => /** @type {HTMLInputElement} */ (byId(id));
/** @param {unknown} problem */
const complain = (problem) => {
  byId("error").textContent = problem instanceof Error ? problem.message : String(problem);
};

/** @type {WebAssembly.Module} */
let module;
/** @type {Bridge} */
let rules;
/** @type {Thinker} */
let thinker;
/** @type {State} */
let state;
/** @type {Step} */
let current;
/** @type {Outlook} */
let outlook;
/** @type {string[] | undefined} the letters of a position that is being set up */
let draft;
/** @type {Worker | undefined} */
let reviewer;
let openedFile = new Uint8Array();

/** The position that is shown, as the rules and the engine want it. */
function here() {
  const { variant, start } = state.tree;
  return { variant, fen: start.fen, moves: pathTo(current).map(({ text }) => text).join(" ") };
}

/**
 * Runs what the user has asked for. If it fails, they are told why, and the game stays as it was.
 * @param {() => unknown} action
 */
async function attempt(action) {
  complain("");
  try {
    await action();
  } catch (error) {
    complain(error);
  }
}

/**
 * Lists the moves afresh, and shows one of them.
 * @param {Step} step
 */
function relist(step) {
  const { start, moves } = state.tree;
  start.next = moves[0];
  byId("moves").replaceChildren(...commentParts(start.comment), ...listMoves(moves, start, show));
  show(step);
}

/** @param {Step} step */
function show(step) {
  const { tree, mode, isFlipped } = state;
  [current, draft] = [step, undefined];
  outlook = rules.request({ what: "position", ...here() });
  if (outlook.ending && step === tree.moves.at(-1)) setTag(tree, "Result", outlook.ending.result);
  document.body.className = mode;
  for (const own of ["play", "analyse"]) byId(own).setAttribute("aria-pressed", String(own === mode));
  drawBoard(tree.layout, step, isFlipped);
  markCurrent(step);
  byId("graph").style.display = tree.start.chances ? "" : "none";
  drawGraph([tree.start, ...tree.moves], step.replaces ?? step, show);
  byId("leave").hidden = !step.replaces;
  byId("choices").replaceChildren();
  byId("legal").replaceChildren(...outlook.legal.map(({ text = "" }) => element("option", text)));
  field("fen").value = step.fen;
  field("link").value = `${location.href.split("#")[0]}#${new URLSearchParams({ variant: tree.variant, fen: step.fen })}`;
  state.path = pathTo(step).map(({ text = "" }) => text);
  think();
  try {
    localStorage.setItem(STORAGE_KEY, withoutLinks(state));
  } catch {
    complain("The browser does not let this game be kept. Save it before you leave.");
  }
}

const isEnginesTurn = () => state.mode === "play" && !current.next && !outlook.ending && outlook.turn !== state.person;

function think() {
  const { tree, mode, skill } = state;
  thinker.forget();
  for (const id of ["lines", "notice"]) byId(id).replaceChildren();
  const last = current.text ? `${current.text}. ` : "";
  const next = isEnginesTurn() ? "damengine is thinking." : `${outlook.turn} to move.`;
  byId("status").textContent = last + (outlook.ending?.text ?? next);
  thinker.prepare(tree.variant, { book: true, variety: true, wdl: true, skill, "multi-pv": mode === "play" ? 1 : LINES });
  if (isEnginesTurn()) {
    thinker.go(here(), "think move-time=1", { done: ({ move }) => move && play(stepsOf(move)) });
  } else if (mode === "analyse" && !outlook.ending) {
    byId("lines").append(...Array.from({ length: Math.min(LINES, outlook.legal.length) }, () => element("li")));
    thinker.go(here(), "analyze move-time=30", { info: showLine });
  }
}

/** @param {Fields} fields */
function showLine({ score, wdl, proven, depth, pv, "multi-pv": rank }) {
  const sign = outlook.turn === "White" ? 1 : -1;
  const [men, [win, , loss]] = [sign * Number(score), wdl.split(" ").map((part) => Number(part) / 1000)];
  const decided = `${men > 0 ? "White" : "Black"} ${proven ? "wins" : "should win"}`;
  const level = proven ? "Proven draw" : (men < 0 ? "" : "+") + men.toFixed(2);
  const verdict = Math.abs(men) >= 80 ? decided : level;
  const steps = stepsOf(pv.split(" ").slice(0, SHOWN_PLIES).join(" "));
  const button = element("button.move", element("strong", verdict), ` ${movesText(steps)}`);
  button.onpointerdown = (event) => event.button === 0 && play(steps.slice(0, 1));
  button.onkeydown = ({ key }) => key === "Enter" && play(steps.slice(0, 1));
  const hint = element("div.hint", `${chancesText(sign > 0 ? [win, loss] : [loss, win])} · depth ${depth}`);
  byId("lines").children[Number(rank) - 1]?.replaceChildren(button, rank === "1" ? hint : "");
}

/**
 * @param {string} line
 * @returns {Step[]}
 */
const stepsOf = (line) => rules.request({ what: "line", ...here(), line });

/** @param {Step[]} steps */
function play(steps) {
  stopReview();
  let last = current;
  for (const step of steps) {
    // In a game, a move from an earlier position takes back what followed.
    if (state.mode === "play" && last.next && last.next.text !== step.text) cutAfter(last);
    last = addMove(state.tree, last, step);
    listMoves(state.tree.moves, state.tree.start, show);
    state.tree.start.next = state.tree.moves[0];
  }
  relist(last);
}

/** @param {Step} step */
function cutAfter(step) {
  const line = allLines(state.tree.moves).find((own) => own.includes(step)) ?? state.tree.moves;
  line.length = line.indexOf(step) + 1;
  step.next = undefined;
  setTag(state.tree, "Result", "*");
}

/** @param {number} place */
function press(place) {
  if (draft) {
    draft[place] = draft[place] === field("piece").value ? "e" : field("piece").value;
    drawBoard(state.tree.layout, { pieces: draft.join(""), fen: "" }, state.isFlipped);
    return false;
  }
  const own = isEnginesTurn() ? [] : outlook.legal.filter(({ touched = [] }) => touched.at(-2) === place);
  markTargets(own.map(({ touched = [] }) => touched[touched.length - 1]));
  return own.length > 0;
}

/**
 * @param {number} from
 * @param {number} to
 */
function move(from, to) {
  const fitting = outlook.legal.filter(({ touched = [] }) => touched.at(-2) === from && touched.at(-1) === to);
  if (fitting.length === 1) return play(fitting);
  const buttons = fitting.map((step) => {
    const button = element("button", step.text ?? "");
    button.onclick = () => play([step]);
    button.onfocus = button.onpointerenter = () => markTargets(step.touched?.slice(0, -2) ?? []);
    return button;
  });
  byId("choices").replaceChildren(...(buttons.length > 0 ? ["Which capture? ", ...buttons] : []));
}

/**
 * Replaces the game. The one before can be brought back.
 * @param {Tree} tree
 * @param {State["mode"]} mode
 */
function begin(tree, mode) {
  stopReview();
  if (state?.tree.moves.length) localStorage.setItem(`${STORAGE_KEY}, earlier`, withoutLinks(state));
  const [colour, skill] = [field("colour").value, field("skill").value];
  const person = colour || tree.opener;
  if (mode === "play") for (const side of ["White", "Black"]) setTag(tree, side, side === person ? "Player" : "damengine");
  restore({ tree, mode, person, skill, path: [], isFlipped: mode === "play" && person !== tree.opener });
}

/** @param {State} saved */
function restore(saved) {
  state = saved;
  const { tree, path, skill } = state;
  const [game, ...own] = tree.variant.split(" ");
  [field("variant").value, field("rules").value, field("skill").value] = [game, own.join(" "), skill];
  listMoves(tree.moves, tree.start, show);
  tree.start.next = tree.moves[0];
  /** @type {(step: Step, text: string) => Step} */
  const follow = (step, text) => {
    const known = step.next ? [step.next, ...linesFor(step.next).map(([first]) => first)] : [];
    return known.find((own) => own?.text === text) ?? step;
  };
  relist(path.reduce(follow, tree.start));
}

const chosenRules = () => `${field("variant").value} ${field("rules").value}`.trim();

/** @type {(variant: string, fen?: string) => Tree} */
const startOf = (variant, fen) => rules.request({ what: "start", variant, fen });

/**
 * A FEN, or PDN with one game or many.
 * @param {Uint8Array<ArrayBuffer>} file
 */
function load(file, game = 0) {
  const [text, variant] = [new TextDecoder().decode(file).trim(), chosenRules()];
  if (/^[WB]:[^\n]*$/i.test(text)) return begin(startOf(variant, text), "analyse");
  const insist = /\[\s*(GameType|Variant)\b/i.test(text) || variant === "normal" ? undefined : true;
  if (file !== openedFile) {
    /** @type {string[]} */
    const titles = rules.request({ what: "list", variant }, file);
    byId("games").replaceChildren(...titles.map((title, place) => element("option", `${place + 1}. ${title}`)));
    [openedFile, byId("games").hidden] = [file, titles.length < 2];
  }
  begin(rules.request({ what: "read", variant, game, insist }, file), "analyse");
}

/** @returns {string} */
const pdn = () => rules.request({ what: "rewrite", variant: state.tree.variant }, roughPdn(state.tree));

function stopReview() {
  reviewer?.terminate();
  reviewer = undefined;
  byId("annotate").textContent = "Annotate the game";
}

function annotate() {
  const { tree } = state;
  let count = 0;
  thinker.forget();
  reviewer = startReview(module, { asked: { what: "review", variant: tree.variant }, file: roughPdn(tree) }, {
    advance() {
      count += 1;
      byId("annotate").textContent = `Stop at ${count} of ${tree.moves.length + 1}`;
    },
    done({ start, moves }) {
      stopReview();
      const others = tree.tags.find(([name]) => name === "Annotator")?.[1].replace(/(; )?damengine.*/, "");
      setTag(tree, "Annotator", others ? `${others}; damengine` : "damengine");
      restore({ ...state, tree: { ...tree, start, moves } });
    },
    complain(message) {
      stopReview();
      complain(message);
    },
  });
}

/** @type {(name: string, text: string) => void} */
function save(name, text) {
  const address = URL.createObjectURL(new Blob([text], { type: "text/plain" }));
  Object.assign(element("a"), { href: address, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(address), 10_000);
}

/** @param {State["mode"]} mode */
function switchTo(mode) {
  if (mode === "play" && state.mode !== "play") state.person = outlook.turn;
  state.mode = mode;
  show(current);
}

/** @type {Record<string, () => unknown>} */
const commands = {
  play: () => switchTo("play"),
  analyse: () => switchTo("analyse"),
  new: () => begin(startOf(chosenRules()), state.mode),
  first: () => show(state.tree.start),
  back: () => show(current.before ?? current),
  forward: () => show(current.next ?? current),
  last: () => show(state.tree.moves.at(-1) ?? current),
  leave: () => show(current.replaces ?? current),
  flip() {
    state.isFlipped = !state.isFlipped;
    show(current);
  },
  undo() {
    const before = pathTo(current).findLast((step) => step.before && turnOf(step.before) === state.person)?.before;
    if (!before) throw new Error("You have made no move.");
    cutAfter(before);
    relist(before);
  },
  earlier() {
    const saved = localStorage.getItem(`${STORAGE_KEY}, earlier`);
    if (!saved) throw new Error("There is no earlier game.");
    stopReview();
    localStorage.setItem(`${STORAGE_KEY}, earlier`, withoutLinks(state));
    restore(JSON.parse(saved));
  },
  annotate: () => (reviewer ? stopReview() : annotate()),
  "set-up"() {
    thinker.forget();
    draft = [...current.pieces];
    field("turn").value = outlook.turn;
    document.body.className = "set-up";
  },
  clear() {
    draft?.fill("e");
    drawBoard(state.tree.layout, { pieces: draft?.join("") ?? "", fen: "" }, state.isFlipped);
  },
  cancel: () => show(current),
  accept() {
    const { variant } = state.tree;
    const fen = rules.request({ what: "set-up", variant, pieces: draft?.join(""), turn: field("turn").value });
    begin(startOf(variant, fen), "analyse");
  },
  load: () => load(new TextEncoder().encode(field("text").value)),
  "copy-fen": () => copyField("fen"),
  "copy-link": () => copyField("link"),
  "copy-pdn"() {
    field("text").value = pdn();
    copyField("text");
  },
  "save-pdn": () => save("game.pdn", pdn()),
  "save-fen": () => save("position.fen", `${current.fen}\n`),
};

/** A link to a position opens it once, so that a reload keeps what has been played since. */
function followLink() {
  const link = new URLSearchParams(location.hash.slice(1));
  if (!link.has("fen")) return;
  history.replaceState(null, "", location.pathname + location.search);
  begin(startOf(link.get("variant") ?? "normal", link.get("fen") ?? ""), "analyse");
}

function listenToUser() {
  for (const [id, command] of Object.entries(commands)) byId(id).onclick = () => attempt(command);
  watchBoard(press, move);
  watchKeys((name) => draft || attempt(commands[name]));
  byId("typed").onsubmit = (event) => {
    event.preventDefault();
    attempt(() => {
      if (isEnginesTurn()) throw new Error("It is damengine's move.");
      play(stepsOf(field("move").value.replace(/^\s*(\w+)\s+(\w+)\s*$/, "$1-$2")));
      field("move").value = "";
    });
  };
  byId("variant").onchange = byId("rules").onchange = byId("colour").onchange = () => attempt(commands.new);
  byId("skill").onchange = () => {
    state.skill = field("skill").value;
    show(current);
  };
  byId("games").onchange = () => attempt(() => load(openedFile, Number.parseInt(field("games").value, 10) - 1));
  byId("file").onchange = () =>
    attempt(async () => {
      const [file] = field("file").files ?? [];
      if (file.size > MOST_FILE_BYTES) throw new Error("The page reads files of up to 20 MB.");
      load(new Uint8Array(await file.arrayBuffer()));
    });
  addEventListener("hashchange", () => attempt(followLink));
}

attempt(async () => {
  module = await loadModule();
  [rules, thinker] = [await connect(module, {}), new Thinker(module, complain, (notice) => byId("notice").replaceChildren(notice))];
  byId("variant").append(...rules.request({ what: "variants" }).map((/** @type {string} */ name) => element("option", name)));
  listenToUser();
  try {
    restore(JSON.parse(localStorage.getItem(STORAGE_KEY) ?? ""));
  } catch {
    restore({ tree: startOf("normal"), mode: "play", person: "White", skill: "4", path: [], isFlipped: false });
  }
  followLink();
});
