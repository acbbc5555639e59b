// The page's game: adding to it, and writing it down.

/**
 * @typedef {object} Tree
 * @property {string} variant with its house rules
 * @property {string} opener
 * @property {[string, string][]} tags
 * @property {Layout} layout
 * @property {Step} start
 * @property {Step[]} moves
 */

const LINKS = ["before", "next", "replaces", "button"];

/** @param {Step} step */
const turnOf = ({ fen }) => (fen.startsWith("W") ? "White" : "Black");

/**
 * The moves from the start up to this one.
 * @param {Step} step
 */
function pathTo(step) {
  const steps = lineThrough(step);
  return steps.slice(0, steps.indexOf(step) + 1);
}

/**
 * The step with every variation below it.
 * @param {Step} step
 * @returns {Step[][]}
 */
const linesFor = ({ variations = [], fault }) => [...variations, ...(fault ? [fault] : [])].map(({ moves }) => moves);

/**
 * @param {Step[]} line
 * @returns {Step[][]}
 */
const allLines = (line) => [line, ...line.flatMap(linesFor).flatMap(allLines)];

/**
 * Makes a move after `from`, as a variation if another is there already. Returns its step.
 * @param {Tree} tree
 * @param {Step} from
 * @param {Step} step
 */
function addMove(tree, from, step) {
  const { next } = from;
  const known = next && [next, ...linesFor(next).map(([first]) => first)].find((own) => own?.text === step.text);
  if (known) return known;
  const last = Number.parseInt(from.number || "0", 10);
  const goesOn = from.before && (turnOf(from) !== tree.opener || turnOf(from.before) === turnOf(from));
  const dots = turnOf(from) === tree.opener ? "." : "...";
  step.number = next?.number || `${goesOn ? last || 1 : last + 1}${dots}`;
  if (next) next.variations = [...(next.variations ?? []), { moves: [step] }];
  else (allLines(tree.moves).find((line) => line.includes(from)) ?? tree.moves).push(step);
  return step;
}

/**
 * @param {Step[]} line
 * @returns {string}
 */
function lineText(line) {
  const braced = (/** @type {string | undefined} */ text) => (text ? `{${text.replaceAll("}", ")")}}` : "");
  const words = line.flatMap(({ number, text, marks, comment, note, variations = [], fault }) => [
    number,
    text,
    marks || fault?.mark,
    braced(comment),
    braced(note),
    ...variations.map((other) => `(${braced(other.comment)} ${lineText(other.moves)})`),
    fault && `(${lineText(fault.moves)})`,
  ]);
  return words.filter(Boolean).join(" ");
}

/**
 * PDN that the library can read, and then lays out.
 * @param {Tree} tree
 */
function roughPdn({ tags, start, moves }) {
  const lines = tags.map(([name, value]) => `[${name} "${value.replace(/["\\]/g, "\\$&")}"]`);
  const result = tags.find(([name]) => name === "Result")?.[1] ?? "*";
  const first = start.comment ? `{${start.comment}}` : "";
  return new TextEncoder().encode(`${lines.join("\n")}\n\n${first} ${lineText(moves)} ${result}\n`);
}

/**
 * @param {Tree} tree
 * @param {string} name
 * @param {string} value
 */
function setTag({ tags }, name, value) {
  const place = tags.findIndex(([own]) => own.toLowerCase() === name.toLowerCase());
  tags[place < 0 ? tags.length : place] = [name, value];
}

/** @param {object} state */
const withoutLinks = (state) => JSON.stringify(state, (key, value) => (LINKS.includes(key) ? undefined : value));
