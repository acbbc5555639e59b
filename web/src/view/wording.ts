// The words for games, results and moves.

import type { Header, Layout, Side, Step } from "#bindings";

export const SIDES = ["White", "Black"] as const;
export const opposite = (side: Side): Side => (side === "White" ? "Black" : "White");

/** Both sides, with the one that opens first, as a result has them. */
export const inOrder = ({ opener }: Header): Side[] => [opener, opposite(opener)];

export const nameOf = ({ names }: Header, side: Side): string => names[SIDES.indexOf(side)];

export const playersOf = (header: Header): string =>
  inOrder(header)
    .map((side) => nameOf(header, side))
    .join(" – ");

export const counted = (count: number, noun: string): string =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** Each variant's real name, and a line on its rules. */
const VARIANTS: Record<string, [string, string]> = {
  normal: ["International", "Men capture backward too, kings fly, and you must take the most pieces."],
  frisian: ["Frisian", "Pieces also capture along rows and columns, and a king may move only three times in a row."],
  frysk: ["Frysk!", "Frisian draughts with five men a side."],
  losing: ["Antidraughts", "International rules, but you win by losing all your pieces or having no move."],
  bt: ["Breakthrough", "International rules, but the first player to make a king wins."],
  killer: ["Killer", "International rules, but a king that ends on taking a king stops right behind it."],
  continental: ["Continental", "Men also move backward. Kings move one step, but capture from any distance."],
  english: ["English checkers", "Black opens. Men capture only forward, kings move one step, and any capture will do."],
  russian: ["Russian", "Kings fly, any capture will do, and a man that is crowned in a capture goes on as a king."],
  brazilian: ["Brazilian", "The international rules on the small board."],
  pool: ["Pool checkers", "Black opens. Men capture backward too, kings fly, and any capture will do."],
  italian: ["Italian", "Men cannot take kings, kings move one step, and you must take the most pieces."],
  spanish: ["Spanish", "Men capture only forward, kings fly, and you must take the most pieces."],
  czech: ["Czech", "Men capture only forward, kings fly, and a capture by a king comes first."],
  turkish: ["Turkish", "All squares are used. Men move and capture forward or sideways, and you must take the most."],
  thai: ["Thai", "Black opens. Men capture only forward, and a flying king lands right behind its victim."],
  poddavki: ["Poddavki", "Russian rules, but you win by losing all your pieces or having no move."],
  spantsiretti: ["Spantsiretti", "The Russian rules on a wider board."],
  canadian: ["Canadian", "The international rules with thirty men a side."],
};

/** Splits a label such as `normal kings=short`. */
export function variantParts(label: string): { name: string; title: string; rules: string; houseRules: string[] } {
  const [name, ...houseRules] = label.split(" ");
  const [title, rules] = VARIANTS[name] ?? [name, ""];
  return { name, title, rules, houseRules };
}

export function variantTitle(label: string): string {
  const { title, houseRules } = variantParts(label);
  return houseRules.length > 0 ? `${title} (${houseRules.join(", ")})` : title;
}

/** Puts the names of variants in the order in which they are offered. */
export function inUsualOrder(names: string[]): string[] {
  const known = Object.keys(VARIANTS).filter((name) => names.includes(name));
  return [...new Set([...known, ...names])];
}

export function resultText(header: Header): string {
  const { winner, result } = header;
  if (!winner) return result === "0-0" ? "0-0, lost by both" : (result ?? "");
  const who = (side: Side) => (nameOf(header, side) === side ? side : `${nameOf(header, side)} (${side})`);
  const verdict = winner === "draw" ? "drawn" : `${who(winner)} won`;
  return result ? `${result}, ${verdict}` : verdict;
}

/** Leaves the unknown parts out of a date such as `1996.??.??`. */
export const dateText = (date: string): string => date.replace(/(\.\?+)+$/, "");

/** Takes the chances that White wins and that Black wins. */
export function chancesText(chances: [number, number]): string {
  const [white, black] = chances.map((chance) => Math.round(100 * chance));
  return `White ${white}% · draw ${Math.max(0, 100 - white - black)}% · Black ${black}%`;
}

/** The mark that judges a move: the user's, or else the review's. */
export const markOf = ({ marks, evaluation }: Step): string =>
  marks.find(({ title }) => !title)?.text ?? evaluation?.advice?.mark ?? "";

export function stepTitle(step: Step): string {
  if (step.route) return `${step.number} ${step.text}${markOf(step)}`;
  return step.node === step.parent ? "Start" : "New position";
}

/** A move as a screen reader should say it. */
export function spokenMove({ squares }: Layout, step: Step, mover?: Side): string {
  if (!step.route) return stepTitle(step);
  const { from, landings, victims } = step.route;
  const [start, end] = [from, landings[landings.length - 1]].map((square) => squares[square].name);
  const taken = victims.length > 0 ? `, taking ${victims.map((square) => squares[square].name).join(", ")}` : "";
  return `${mover} ${start} to ${end}${taken}`;
}

export const sideOf = (piece: string): Side | undefined =>
  piece === "e" ? undefined : "wW".includes(piece) ? "White" : "Black";

export const isKing = (piece: string): boolean => "WB".includes(piece);

export function spokenPosition({ squares }: Layout, pieces: string): string {
  const list = (side: Side) =>
    squares.flatMap(({ name }, index) =>
      sideOf(pieces[index]) === side ? [isKing(pieces[index]) ? `king ${name}` : name] : [],
    );
  return SIDES.map((side) => `${side}: ${list(side).join(", ") || "no pieces"}.`).join(" ");
}

/**
 * One of the library's messages as a sentence for the page. What it says about the program's flags,
 * and its list of moves in the engine's notation, are of no use here.
 */
export function sentence(message: string): string {
  const plain = message.replace(/[;,] [^;,]*(?<![\w'"-])--[a-z].*$|; legal moves: .*$/s, "").trim();
  return plain.charAt(0).toUpperCase() + plain.slice(1) + (/[.!?…]$/.test(plain) ? "" : ".");
}
