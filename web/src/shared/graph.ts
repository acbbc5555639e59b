// The chances along a game.

const [GRAPH_WIDTH, GRAPH_HEIGHT] = [400, 100];

/**
 * White's wins are light, Black's dark, and the draws lie between them.
 * @param {Step[]} steps the start and the main line
 * @param {Step} current
 * @param {(step: Step) => void} choose
 */
function drawGraph(steps, current, choose) {
  const [graph, last] = [byId("graph"), Math.max(steps.length - 1, 1)];
  const x = (/** @type {Step} */ step) => (GRAPH_WIDTH * steps.indexOf(step)) / last;
  /** @type {(step: Step, side: number) => number} */
  const y = ({ chances = [0, 0] }, side) => GRAPH_HEIGHT * (side ? chances[1] : 1 - chances[0]);
  const areas = ["white", "black"].map((kind, side) => {
    const curve = steps.map((step, ply) => `${(GRAPH_WIDTH * ply) / last},${y(step, side)}`);
    const edge = side ? 0 : GRAPH_HEIGHT;
    return shape("polygon", { class: kind, points: `0,${edge} ${curve.join(" ")} ${GRAPH_WIDTH},${edge}` });
  });
  const faults = steps.filter((step) => step.fault);
  graph.replaceChildren(
    ...areas,
    shape("line", { id: "cursor", x1: x(current), x2: x(current), y2: GRAPH_HEIGHT }),
    ...faults.map((step) => shape("circle", { cx: x(step), cy: (y(step, 0) + y(step, 1)) / 2, r: 3 })),
  );
  graph.onclick = (event) => {
    const { left, width } = graph.getBoundingClientRect();
    choose(steps[Math.round((last * (event.clientX - left)) / width)] ?? steps[0]);
  };
}

/** @param {[number, number]} chances */
function chancesText([white, black]) {
  const [wins, losses] = [white, black].map((part) => Math.round(100 * part));
  return `White ${wins}% · draw ${Math.max(0, 100 - wins - losses)}% · Black ${losses}%`;
}
