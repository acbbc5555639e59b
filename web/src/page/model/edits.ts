// The changes that a user makes while analysing, and undoing them.

import { computed, signal } from "@preact/signals";
import type { GameRecord } from "#bindings";
import { pathTo } from "../../view/entries.ts";
import { commit, entry, game, record, saved, show, visit } from "./game.ts";
import { isLive, match, tip } from "./match.ts";
import { say } from "./messages.ts";
import { watch } from "./watch.ts";

const MAX_UNDO = 200;

interface Snapshot {
  record: GameRecord;
  node: number;
}

export const undoable = signal<Snapshot[]>([]);
export const redoable = signal<Snapshot[]>([]);
/** Names the last edit if the next of the same name, such as a further letter, belongs to it. */
let lastGroup: string | undefined;

const snapshot = (): Snapshot => ({ record: record.value, node: entry.value.step.node });

/** Replaces the record in a way that can be undone. */
export function replaceRecord(edited: GameRecord, shown?: number, group?: string): void {
  const before = snapshot();
  commit({ ...game.value, record: edited }, shown);
  if (!group || group !== lastGroup) undoable.value = [...undoable.value.slice(1 - MAX_UNDO), before];
  [redoable.value, lastGroup] = [[], group];
}

/** `change` gets a copy of the record and the node that is shown. It may return another node to show. */
function edit(change: (copy: GameRecord, node: number) => unknown, group?: string): void {
  const [copy, { node }] = [record.value.copy(), entry.value.step];
  const result = change(copy, node);
  const shown = typeof result === "number" ? result : node;
  if (!game.value.isClosed) copy.settleResult();
  if (copy.saved().pdn === saved.value.pdn) show(shown);
  else replaceRecord(copy, shown, group);
}

function travel(from: typeof undoable, to: typeof undoable): void {
  const target = from.value.at(-1);
  if (!target) return;
  [from.value, to.value, lastGroup] = [from.value.slice(0, -1), [...to.value, snapshot()], undefined];
  commit({ ...game.value, record: target.record }, target.node);
}

export const undo = (): void => travel(undoable, redoable);
export const redo = (): void => travel(redoable, undoable);

export const addMoves = (moves: string): void => edit((copy, node) => copy.addMoves(node, moves, game.value.isClosed));

export const setMark = (mark: string): void => edit((copy, node) => copy.setMark(node, mark));

export function setComment(slot: number, words: string): void {
  edit((copy, node) => copy.setComment(node, slot, words), `comment ${entry.value.step.node}`);
}

export function setTags(tags: Record<string, string>): void {
  edit((copy) => {
    for (const [name, value] of Object.entries(tags)) copy.setTag(name, value);
  });
}

/** The moves of a game that is still being played have to stay its main line. */
export const canDelete = computed(
  () => !!entry.value.previous && !(isLive.value && pathTo(tip.value).includes(entry.value)),
);
export const canPromote = computed(() => !!entry.value.replaces && !isLive.value);

export function deleteFromHere(): void {
  const { previous, step } = entry.value;
  if (!canDelete.value) return;
  edit((copy, node) => {
    copy.delete(node);
    return previous?.step.node;
  });
  say(`The line from ${step.number} ${step.text} is deleted.`, { label: "Undo", run: undo });
}

export function promote(toMainLine: boolean): void {
  if (canPromote.value) edit((copy, node) => copy.promote(node, toMainLine));
}

/** Undoing must not reach into another game, or behind a move that was played against the engine. */
export function limitUndo(): void {
  watch([visit, match], () => {
    [undoable.value, redoable.value, lastGroup] = [[], [], undefined];
  });
}
