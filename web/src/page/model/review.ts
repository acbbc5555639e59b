// Reviewing the game on the board.

import { signal } from "@preact/signals";
import { GameRecord, type SavedGame } from "#bindings";
import { Entries, pathTo } from "../../view/entries.ts";
import { replaceRecord } from "./edits.ts";
import { reviewInWorker, troubleText } from "./engine.ts";
import { entries, entry, saved, visit } from "./game.ts";
import { attempt, passingMessage } from "./messages.ts";
import { watch } from "./watch.ts";

/** The share of the positions that have been searched, while a review is running. */
export const progress = signal<number | undefined>(undefined);

let cancel: (() => void) | undefined;

export function stopReview(): void {
  cancel?.();
  [cancel, progress.value] = [undefined, undefined];
}

export function startReview(): void {
  stopReview();
  const [{ pdn }, positions] = [saved.value, entries.value.mainLine.length];
  progress.value = 0;
  cancel = reviewInWorker(pdn, {
    onProgress() {
      progress.value = Math.min(1, (progress.value ?? 0) + 1 / positions);
    },
    // The reviewed game lacks any edits that were made in the meantime, so it must not replace them.
    onDone: (reviewed) => (saved.value.pdn === pdn ? attempt(() => adopt(reviewed)) : startReview()),
    onError(cause) {
      stopReview();
      const actions = [{ label: "Try again", run: startReview }];
      passingMessage.value = { text: troubleText(cause), kind: "error", actions };
    },
  });
}

function adopt(reviewed: SavedGame): void {
  stopReview();
  const [record, path] = [GameRecord.fromSaved(reviewed), pathTo(entry.value).map(({ step }) => step.text)];
  replaceRecord(record, new Entries(record.tree()).follow(path).step.node);
}

export function stopReviewWithItsGame(): void {
  watch([visit], stopReview);
}
