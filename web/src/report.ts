// The report of `analyze --html`.

/**
 * @typedef {object} Listed
 * @property {?string} file
 * @property {number} number
 * @property {[string, string]} names White's and Black's
 * @property {string} opener
 * @property {?string} result
 * @property {?string} winner empty for a draw
 * @property {[string, string][]} tags
 * @property {?string} variant
 * @property {?string} error
 * @property {?Review} review
 */

const choice = /** @type {HTMLSelectElement} */ (byId("games"));
/** @type {Listed[]} */
const reports = [...document.querySelectorAll("script.game")].map((data) => JSON.parse(data.textContent ?? ""));
/** @type {{review: Review, step: Step} | undefined} */
let view;
let isFlipped = false;

/**
 * The side that opens comes first, as it does in a result.
 * @template T
 * @param {Listed} report
 * @param {T[]} sides
 */
const inOrder = ({ opener }, sides) => (opener === "White" ? sides : [...sides].reverse());

/** @param {Listed} report */
function writeHeader(report) {
  const { names, winner, result, tags, review } = report;
  document.title = byId("players").textContent = inOrder(report, names).join(" – ");
  const name = names[winner === "White" ? 0 : 1];
  const verdict = winner ? `${name === winner ? name : `${name} (${winner})`} won` : "drawn";
  const tag = (/** @type {string} */ wanted) => tags.find(([key]) => key.toLowerCase() === wanted)?.[1] ?? "";
  const facts = ["event", "site", "date"].map(tag).filter((value) => !/^[?.*\s]*$/.test(value));
  const ending = winner === null ? "" : [result, verdict].filter(Boolean).join(", ");
  byId("facts").textContent = [ending, ...facts, report.variant].filter(Boolean).join(" · ");
  byId("error").textContent = report.error;
  const rows = (review?.players ?? []).map(({ name, mistakes, blunders, accuracy }) => {
    const cells = [mistakes, blunders, accuracy === null ? "–" : `${accuracy}%`].map((value) => element("td", String(value)));
    return element("tr", element("th", name), ...cells);
  });
  byId("counts").replaceChildren(...inOrder(report, rows));
}

/** @param {Step} step */
function writeNote(step) {
  const { number, text, score, chances, fault, replaces } = step;
  const title = text ? `${number} ${text}${marksOf(step) || (fault?.mark ?? "")}`.trim() : "Start";
  const parts = [element("strong", title), ` ${score ?? ""} `];
  if (chances) parts.push(element("span.hint", chancesText(chances)));
  const verdict = fault && element("p.faulty", `${fault.name} by ${fault.side}. Better: ${fault.moves[0].text}`);
  byId("note").replaceChildren(element("p", ...parts), verdict ?? "", ...commentParts(step.comment));
  byId("leave").hidden = !replaces;
}

/** @param {Step} step */
function show(step) {
  if (!view) return;
  view.step = step;
  const { layout, start, moves } = view.review;
  drawBoard(layout, step, isFlipped);
  drawGraph([start, ...moves], step.replaces ?? step, show);
  writeNote(step);
  markCurrent(step);
  /** @type {HTMLInputElement} */ (byId("fen")).value = step.fen;
  /** @type {HTMLInputElement} */ (byId("line")).value = movesText(lineThrough(step));
}

/** The address says which game is shown, so that Back, Forward and a link all find it. */
function openGame() {
  const place = Number(location.hash.slice(1)) - 1;
  choice.selectedIndex = place in reports ? place : 0;
  const report = reports[choice.selectedIndex];
  const { review } = report;
  writeHeader(report);
  view = review ? { review, step: review.start } : undefined;
  byId("game").hidden = !review;
  if (!review) return;
  const { start, moves } = review;
  start.next = moves[0];
  byId("moves").replaceChildren(...commentParts(start.comment), ...listMoves(moves, start, show));
  show(start);
}

/** @type {Record<string, (step: Step, review: Review) => Step | undefined>} */
const actions = {
  first: (_, { start }) => start,
  back: (step) => step.before,
  forward: (step) => step.next,
  last: (_, { moves }) => moves.at(-1),
  leave: (step) => step.replaces,
  fault(step, { moves }) {
    const later = moves.slice(moves.indexOf(step.replaces ?? step) + 1);
    return [...later, ...moves].find((other) => other.fault);
  },
  flip(step) {
    isFlipped = !isFlipped;
    return step;
  },
};
/** @param {string} name */
function act(name) {
  if (view) show(actions[name](view.step, view.review) ?? view.step);
}

for (const name of Object.keys(actions)) byId(name).onclick = () => act(name);
for (const id of ["fen", "line"]) byId(`copy-${id}`).onclick = () => copyField(id);
watchKeys(act);

const hasSeveralFiles = reports.some(({ file }) => file !== reports[0].file);
for (const report of reports) {
  const [source, flaw] = [hasSeveralFiles ? `${report.file}, ` : "", report.error ? " (error)" : ""];
  choice.append(element("option", `${source}${report.number}. ${inOrder(report, report.names).join(" – ")}${flaw}`));
}
choice.hidden = reports.length < 2;
choice.onchange = () => {
  location.hash = String(choice.selectedIndex + 1);
};
if (reports.length > 0) {
  for (const event of ["hashchange", "pageshow"]) addEventListener(event, openGame);
  openGame();
} else {
  byId("error").textContent = "No game could be read.";
}
