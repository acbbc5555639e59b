import { isKeyTaken, STEP_KEYS } from "../../view/navigation.tsx";
import { lines } from "../model/analysis.ts";
import { deleteFromHere, promote, redo, undo } from "../model/edits.ts";
import { play, selection } from "../model/entering.ts";
import { dialogue, flip, type Screen, screen } from "../model/game.ts";
import { ask, askToResign, takeBack } from "../model/match.ts";
import { attempt } from "../model/messages.ts";
import { exercise, stopPractice } from "../model/practice.ts";
import { isEngineOn } from "../model/preferences.ts";

import {
  chosenTab,
  goToScreen,
  importAndShow,
  nextMark,
  openDialogue,
  review,
  startCommenting,
  step,
  turnPage,
} from "./commands.ts";

const focusMoveField = () => document.getElementById("move")?.focus();

interface Shortcut {
  key: string;
  /** How the key is written, if not as itself. */
  shown?: string;
  meaning: string;
  /** The screen on which it works, if not on all. */
  on?: Screen;
  run: () => unknown;
}

export const SHORTCUTS: Shortcut[] = [
  { key: "m", meaning: "Type a move, as any digit does", run: focusMoveField },
  { key: "f", meaning: "Flip the board", run: flip },
  { key: "n", meaning: "New game", run: () => openDialogue("new") },
  { key: "p", meaning: "Play", run: () => goToScreen("play") },
  { key: "a", meaning: "Analyse", run: () => goToScreen("analyse") },
  { key: "b", meaning: "Board editor", run: () => goToScreen("editor") },
  { key: "g", meaning: "My games", run: () => goToScreen("games") },
  { key: "i", meaning: "Import", run: () => openDialogue("import") },
  { key: "e", meaning: "Export", run: () => openDialogue("export") },
  { key: "h", meaning: "Ask for a hint", on: "play", run: () => ask("hint") },
  { key: "t", meaning: "Take back", on: "play", run: takeBack },
  { key: "d", meaning: "Offer a draw", on: "play", run: () => ask("draw") },
  { key: "r", meaning: "Resign, while playing", on: "play", run: askToResign },
  {
    key: "l",
    meaning: "Switch the engine's lines on or off",
    on: "analyse",
    run: () => (isEngineOn.value = !isEngineOn.value),
  },
  {
    key: " ",
    shown: "Space",
    meaning: "Play the best move",
    on: "analyse",
    run: () => lines.value[0] && play(lines.value[0].moves[0].text),
  },
  { key: "r", meaning: "Review, while analysing", on: "analyse", run: review },
  { key: "o", meaning: "Show the opening book", on: "analyse", run: () => (chosenTab.value = "Book") },
  { key: "[", meaning: "The file's previous game", on: "analyse", run: () => turnPage(-1) },
  { key: "]", meaning: "The file's next game", on: "analyse", run: () => turnPage(1) },
  { key: "!", meaning: "Give the move the next mark", on: "analyse", run: nextMark },
  {
    key: "c",
    meaning: "Write a comment",
    on: "analyse",
    run: startCommenting,
  },
  { key: "u", meaning: "Promote the variation", on: "analyse", run: () => promote(false) },
  { key: "Delete", meaning: "Delete from this move", on: "analyse", run: deleteFromHere },
  { key: "Ctrl+z", shown: "Ctrl+Z", meaning: "Undo", on: "analyse", run: undo },
  { key: "Ctrl+y", shown: "Ctrl+Y", meaning: "Redo", on: "analyse", run: redo },
  { key: "?", meaning: "Settings, and these keys", run: () => openDialogue("settings") },
];

function actionOf({ key, ctrlKey, metaKey, shiftKey, target }: KeyboardEvent): (() => unknown) | undefined {
  const hasBoard = screen.value === "play" || screen.value === "analyse";
  const letter = key.length === 1 ? key.toLowerCase() : key;
  const name = ctrlKey || metaKey ? `Ctrl+${shiftKey && letter === "z" ? "y" : letter}` : letter;
  const isOn = (selector: string) => target instanceof Element && target.matches(selector);
  if (isOn("select, [type=radio]") || (name === " " && isOn("button:not(.move), input, summary"))) return undefined;
  if (name === "Escape" && selection.value) return () => (selection.value = undefined);
  if (name === "Escape" && exercise.value) return stopPractice;
  if (name in STEP_KEYS) return hasBoard ? () => step(STEP_KEYS[name]) : undefined;
  const shortcut = SHORTCUTS.find((each) => each.key === name && (each.on ?? screen.value) === screen.value);
  return shortcut?.on && exercise.value ? undefined : shortcut?.run;
}

export function watchKeys(): void {
  document.addEventListener("keydown", (event) => {
    if (isKeyTaken(event) || dialogue.value) return;
    // The digit itself then goes into the field.
    if (/^\d$/.test(event.key) && !event.ctrlKey && !event.metaKey) focusMoveField();
    const action = actionOf(event);
    if (!action) return;
    event.preventDefault();
    attempt(action);
  });
}

export function watchDrops(): void {
  document.addEventListener("paste", ({ target, clipboardData }) => {
    const text = clipboardData?.getData("text").trim();
    const isInField = target instanceof Element && target.matches("input, textarea");
    if (text && !isInField && !dialogue.value) attempt(() => importAndShow(text));
  });
  document.addEventListener(
    "dragover",
    (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault(),
  );
  document.addEventListener("drop", (event) => {
    const file = event.dataTransfer?.files[0];
    if (!file) return;
    event.preventDefault();
    dialogue.value = undefined;
    attempt(() => importAndShow(file));
  });
}
