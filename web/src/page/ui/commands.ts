// What the menu, the buttons and the keys do, and the state of the panels.

import { batch, signal } from "@preact/signals";
import type { Direction } from "../../view/entries.ts";
import { MARKS } from "../../view/move-list.tsx";
import { openGame } from "../model/address.ts";
import { setMark } from "../model/edits.ts";
import { idInFile, importGames, source } from "../model/files.ts";
import { dialogue, entries, entry, type Screen, screen, show } from "../model/game.ts";
import { match, showTip, tip } from "../model/match.ts";
import { exercise } from "../model/practice.ts";
import { startReview } from "../model/review.ts";

export type Tab = "Moves" | "Review" | "Book" | "File" | "Game";

/** The tab that the user last chose beside the board. */
export const chosenTab = signal<Tab | undefined>(undefined);
export const isCommenting = signal(false);
/** Whether the dialogue for a new game starts out with the position at hand. */
export const startsFromPosition = signal(false);

const narrowness = matchMedia("(max-width: 1199px)");
/** Whether there is room for only one panel beside the board. */
export const isNarrow = signal(narrowness.matches);
narrowness.onchange = ({ matches }) => {
  isNarrow.value = matches;
};

export function openDialogue(name: typeof dialogue.value, fromPosition = false): void {
  [startsFromPosition.value, dialogue.value] = [fromPosition, name];
}

/** Only "New game" starts a game, so Play asks for one unless the board has one already. */
export function goToScreen(next: Screen): void {
  if (next === "play" && !match.value) {
    openDialogue("new");
    return;
  }
  batch(() => {
    screen.value = next;
    if (next === "play") showTip();
  });
}

export function review(): void {
  if (entries.value.mainLine.length < 2) return;
  [screen.value, chosenTab.value] = ["analyse", "Review"];
  startReview();
}

/** A game against the engine is stepped through without its variations, and only as far as it has come. */
export function step(direction: Direction): void {
  if (exercise.value) return;
  const [{ mainLine }, next] = [entries.value, entries.value.neighbour(entry.value, direction)];
  if (screen.value !== "play") show(next.step.node);
  else if (direction === "leave" || mainLine.indexOf(next) > mainLine.indexOf(tip.value)) showTip();
  else if (!next.replaces) show(next.step.node);
}

export function startCommenting(): void {
  if (isNarrow.value) chosenTab.value = "Moves";
  isCommenting.value = true;
}

/** After the last mark comes none. */
export function nextMark(): void {
  const [all, { route, marks }] = [Object.keys(MARKS), entry.value.step];
  const now = Math.max(-1, ...marks.map(({ text }) => all.indexOf(text)));
  if (route) setMark(all[now + 1] ?? "");
}

/** Opens the game that comes `offset` places after the one on the board in its file. */
export async function turnPage(offset: number): Promise<void> {
  const file = source.value;
  if (file?.games[file.index + offset]) await openGame(idInFile(file.id, file.index + offset), "analyse");
}

export async function importAndShow(input: File | string, variant?: string): Promise<void> {
  await importGames(input, (id) => openGame(id, "analyse"), variant);
  [dialogue.value, chosenTab.value] = [undefined, undefined];
}
