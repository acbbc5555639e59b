// Keeping the game in the browser, so that a reload loses nothing.

import { GameRecord, type SavedGame } from "#bindings";

export type Mode = "play" | "analyse";

/** Everything that a reload keeps. */
export interface State {
  record: GameRecord;
  /** The moves up to the position that is shown. */
  path: string[];
  mode: Mode;
  /** The colour that the user plays. */
  person: string;
  skill: string;
  isFlipped: boolean;
}

/** The game on the board, or the one that it replaced. */
type Slot = "current" | "earlier";

type Settings = Omit<State, "record">;

const keyOf = (slot: Slot, version: number) =>
  `damengine game, version ${version}${slot === "earlier" ? ", earlier" : ""}`;

export function store(slot: Slot, { record, ...settings }: State): void {
  localStorage.setItem(keyOf(slot, 2), JSON.stringify({ game: record.saved(), ...settings }));
}

/** Copies a stored game that cannot be opened, before a new game overwrites it. */
export function setAside(slot: Slot): void {
  try {
    const stored = localStorage.getItem(keyOf(slot, 2));
    if (stored) localStorage.setItem(`${keyOf(slot, 2)}, unreadable`, stored);
  } catch {
    // The browser may deny storage altogether, and the page has to start all the same.
  }
}

/** Version 2 stores the game as PDN. Version 1 stored a tree of moves, and is left where it is. */
export function retrieve(slot: Slot): State | undefined {
  const [second, first] = [2, 1].map((version) => localStorage.getItem(keyOf(slot, version)));
  if (second) {
    const { game, ...settings }: Settings & { game: SavedGame } = JSON.parse(second);
    return { record: GameRecord.fromSaved(game), ...settings };
  }
  if (first) {
    const { tree, ...settings }: Settings & { tree: unknown } = JSON.parse(first);
    return { record: GameRecord.fromVersion1(JSON.stringify(tree)), ...settings };
  }
  return undefined;
}
