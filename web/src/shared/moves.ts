// A game as a tree, and the list of moves that shows it.

/**
 * @typedef {object} Notes
 * @property {string} [number] `12.` or `12...`
 * @property {string} [text]
 * @property {string} [marks] the user's
 * @property {string} [comment]
 * @property {string} [score]
 * @property {string} [note] ours, as a comment for PDN
 * @property {[number, number]} [chances] of a win for White, and for Black
 * @property {Line[]} [variations] in place of this move
 * @property {?{name: string, mark: string, side: string, score: string, moves: Step[]}} [fault]
 *
 * @typedef {object} Links set by `listMoves`
 * @property {Step} [before] on the way from the start
 * @property {Step} [next] in its own line
 * @property {Step} [replaces] the move of the main line that its line stands in for
 * @property {HTMLElement} [button]
 *
 * @typedef {Diagram & Notes & Links} Step a position, and the move that has led to it
 * @typedef {{moves: Step[], comment?: string, error?: ?string}} Line
 * @typedef {{name: string, mistakes: number, blunders: number, accuracy: ?number}} Player
 * @typedef {{layout: Layout, start: Step, moves: Step[], players: Player[]}} Review
 */

const GLYPHS = ["", "!", "?", "!!", "??", "!?", "?!"];
const COMMAND = /\[%(\w+)\s+([^\]]*)\]/g;
const CLOCK_COMMANDS = ["clk", "clock", "emt", "egt", "mct"];

/** @param {Step} step */
const marksOf = (step) => (step.marks ?? "").replace(/\$(\d+)/g, (glyph, n) => GLYPHS[n] ?? glyph);

/**
 * A comment's words and its clock times, as separate parts.
 * @param {string} [comment]
 */
function commentParts(comment = "") {
  /** @type {HTMLElement[]} */
  const clocks = [];
  const words = comment.replace(COMMAND, (whole, name, value) => {
    if (!CLOCK_COMMANDS.includes(name)) return whole;
    const times = value.trim().replace(/\b[wb](?=\d)/gi, "").replace(/(^|\s)0+:(?=\d+:)/g, "$1");
    const clock = element("time.clock", times);
    clock.title = name.startsWith("cl") ? "On the clock" : "Time used";
    clocks.push(clock);
    return "";
  });
  return [...clocks, ...(words.trim() ? [element("span.comment", words.trim())] : [])];
}

/**
 * The moves with their numbers, as PDN has them.
 * @param {Step[]} steps
 */
function movesText(steps) {
  return steps.map((step, place) => shownNumber(step, place === 0) + step.text).join(" ");
}

/**
 * @param {Step} step
 * @param {boolean} isAfterBreak
 */
function shownNumber({ number }, isAfterBreak) {
  return number && (isAfterBreak || !number.endsWith("...")) ? `${number} ` : "";
}

/**
 * Links the steps of a line and of its variations, and returns what shows them.
 * @param {Step[]} steps
 * @param {Step} start
 * @param {(step: Step) => void} choose
 * @param {Step} [replaces]
 * @returns {HTMLElement[]}
 */
function listMoves(steps, start, choose, replaces) {
  let isAfterBreak = true;
  return steps.flatMap((step, place) => {
    const [before, fault] = [steps[place - 1] ?? start, step.fault];
    Object.assign(step, { before, next: steps[place + 1], replaces });
    const button = element("button.move", shownNumber(step, isAfterBreak) + step.text + marksOf(step));
    if (fault) button.append(element("span.faulty", (step.marks ? " " : "") + fault.mark));
    button.onclick = () => choose(step);
    step.button = button;

    const inside = (/** @type {Step[]} */ line) => listMoves(line, before, choose, replaces ?? step);
    const theirs = (step.variations ?? []).map(({ moves, comment, error }) => {
      const problem = error ? [element("span.faulty", error)] : [];
      return element("div.variation", ...commentParts(comment), ...inside(moves), ...problem);
    });
    const title = fault && element("span.faulty", `${fault.name}. Better (${fault.score}):`);
    const ours = title ? [element("div.better", title, ...inside(fault.moves))] : [];
    const remarks = commentParts(step.comment);
    isAfterBreak = [...theirs, ...ours].length > 0 || remarks.some((part) => part.className === "comment");
    return [button, ...remarks, ...theirs, ...ours];
  });
}

/**
 * Highlights a move, and scrolls the list alone to it.
 * @param {Step} step
 */
function markCurrent({ button }) {
  const list = byId("moves");
  list.querySelector("[aria-current]")?.removeAttribute("aria-current");
  button?.setAttribute("aria-current", "step");
  list.scrollTop = (button?.offsetTop ?? 0) - list.clientHeight / 2;
}

/**
 * From the start through this step to the end of its line.
 * @param {Step} step
 */
function lineThrough(step) {
  const steps = [];
  for (let at = step; at.before; at = at.before) steps.unshift(at);
  for (let at = step.next; at; at = at.next) steps.push(at);
  return steps;
}

/**
 * Selects a field's text and copies it. The selection stays, for a browser that refuses.
 * @param {string} id
 */
function copyField(id) {
  const field = /** @type {HTMLInputElement} */ (byId(id));
  field.select();
  navigator.clipboard?.writeText(field.value).catch(() => {});
}

/** @type {Record<string, string>} */
const KEYS = { Home: "first", ArrowLeft: "back", ArrowRight: "forward", End: "last", Escape: "leave" };

/**
 * The keys step through the game from anywhere but a field of text, so they change no selector.
 * @param {(name: string) => unknown} act
 */
function watchKeys(act) {
  document.onkeydown = (event) => {
    const isTyping = event.target instanceof Element && event.target.matches("input, textarea");
    if (event.key in KEYS && !isTyping && !event.altKey && !event.metaKey) {
      event.preventDefault();
      act(KEYS[event.key]);
    }
  };
}
