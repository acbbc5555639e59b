// The game on the board, the position that is shown, and keeping both in the database.

import { batch, computed, signal } from "@preact/signals";
import { GameRecord, type Side } from "#bindings";
import { Entries, pathTo } from "../../view/entries.ts";
import { type Match, newId, onFork, type StoredGame, type StoredView, write } from "./database.ts";
import { passingMessage, say } from "./messages.ts";
import { watch } from "./watch.ts";

/** A game is never changed in place: an edit replaces it with an edited copy. */
export interface Game {
  record: GameRecord;
  /** See `StoredGame`. */
  isClosed: boolean;
  match?: Match;
}

export type Screen = "play" | "analyse" | "editor" | "games";

export const screen = signal<Screen>("play");
export const dialogue = signal<"new" | "import" | "export" | "details" | "settings" | undefined>(undefined);

/** It is set before the page is first drawn. */
export const game = signal<Game>(undefined as unknown as Game);
export const gameId = signal("");
/** Changes when another game is opened, or another tab's version of this one. */
export const visit = signal(0);
const node = signal(0);
export const isFlipped = signal(false);
export const timeLeft = signal<Record<Side, number> | undefined>(undefined);

export const record = computed(() => game.value.record);
export const tree = computed(() => record.value.tree());
export const header = computed(() => record.value.header());
export const saved = computed(() => record.value.saved());
export const entries = computed(() => new Entries(tree.value));
export const entry = computed(() => entries.value.byNode.get(node.value) ?? entries.value.start);
export const outlook = computed(() => record.value.outlook(entry.value.step.node));

/** The side that is drawn at the bottom. The layout has the variant's opener there. */
export const nearSide = computed((): Side => {
  const isWhiteNear = usualStart(tree.value.variant).start.turn === "White";
  return isWhiteNear !== isFlipped.value ? "White" : "Black";
});

const usualStarts = new Map<string, ReturnType<GameRecord["tree"]>>();

/** The tree of a game of that variant that has not begun. */
export function usualStart(variant: string) {
  const known = usualStarts.get(variant) ?? new GameRecord(variant).tree();
  usualStarts.set(variant, known);
  return known;
}

export function show(next: number): void {
  batch(() => {
    node.value = next;
    passingMessage.value = undefined;
  });
}

export function flip(): void {
  isFlipped.value = !isFlipped.value;
}

/** Puts a game on the board. Nothing of the one before is lost, because each change has been stored. */
export function open(id: string, next: Game, nextScreen: Screen, view?: Omit<StoredView, "id">): void {
  batch(() => {
    [gameId.value, game.value] = [id, next];
    screen.value = nextScreen === "play" && !next.match ? "analyse" : nextScreen;
    [isFlipped.value, timeLeft.value] = [view?.isFlipped ?? false, view?.timeLeft];
    visit.value += 1;
    show(entries.value.follow(view?.path ?? []).step.node);
  });
}

/** Opens a game that is not yet among the stored ones. */
export function begin(next: Game, nextScreen: Screen, view?: Omit<StoredView, "id">): void {
  open(newId(), next, nextScreen, view);
  write("games", storedForm(gameId.value, next));
}

/** Replaces the game with a changed version of it, and stores that. */
export function commit(next: Game, shown = node.value): void {
  const stored = storedForm(gameId.value, next);
  batch(() => {
    game.value = next;
    show(shown);
  });
  write("games", stored);
}

export function storedForm(id: string, { record, isClosed, match }: Game): StoredGame {
  const { variant, start, steps } = record.tree();
  const [plies, isUsual] = [
    match && !match.ending ? match.plies : steps.length,
    start.fen === usualStart(variant).start.fen,
  ];
  const isBlank = isUsual && steps.length === 0 && start.remarks.length === 0 && (!!match || !record.header().event);
  const summary = { header: record.header(), plies, pieces: (steps[plies - 1] ?? start).pieces, isBlank };
  return { id, stamp: newId(), changed: Date.now(), game: record.saved(), isClosed, match, summary };
}

export const gameOf = ({ game, isClosed, match }: StoredGame): Game => ({
  record: GameRecord.fromSaved(game),
  isClosed,
  match,
});

export function keepView(): void {
  const seconds = computed(() =>
    Object.values(timeLeft.value ?? {})
      .map((left) => Math.ceil(left / 1000))
      .join(),
  );
  // A running clock is stored once a second.
  watch([gameId, entry, isFlipped, seconds], () => {
    const path = pathTo(entry.value).map(({ step }) => step.text);
    write("views", { id: gameId.value, path, isFlipped: isFlipped.value, timeLeft: timeLeft.value });
  });
  onFork((id, fresh) => {
    if (id !== gameId.value) return;
    gameId.value = fresh;
    say("This game was changed in another tab too. Both versions are kept in My games.");
  });
}
