// "My games": the browser's database of games and files.
//
// Whatever cannot be written stays in memory, and is tried again with each later write. So with
// storage blocked or full, the page works as usual until it is closed.

import { signal } from "@preact/signals";
import { type DBSchema, type IDBPDatabase, openDB } from "idb";
import type { Ending, GameFile, Header, SavedGame, Side } from "#bindings";
import type { TimeControl } from "./preferences.ts";

/** What makes a game one against the engine. */
export interface Match {
  person: Side;
  level: number;
  clock?: TimeControl;
  /** How many moves of the main line count. Any later ones have been taken back. */
  plies: number;
  ending?: Ending;
}

export interface StoredGame {
  id: string;
  /** Each write has a new one, so that a tab can tell whether another has written since. */
  stamp: string;
  /** When it was last changed, in milliseconds since 1970. */
  changed: number;
  game: SavedGame;
  /** Whether moves after its last one start a variation, rather than joining the game. */
  isClosed: boolean;
  match?: Match;
  /** What the list shows. A blank game has nothing in it but the usual start. */
  summary: { header: Header; plies: number; pieces: string; isBlank: boolean };
}

/** How a game was last looked at. It is stored apart, because looking does not change the game. */
export interface StoredView {
  id: string;
  /** The moves up to the position that was shown. */
  path: string[];
  isFlipped: boolean;
  /** The milliseconds on the clocks. */
  timeLeft?: Record<Side, number>;
}

export interface StoredFile {
  id: string;
  name: string;
  count: number;
  changed: number;
}

interface Rows {
  games: StoredGame;
  views: StoredView;
  files: StoredFile;
  /** The games of a file, which may be many megabytes. */
  contents: GameFile;
}

type Table = keyof Rows;
type Schema = DBSchema & { [T in Table]: { key: string; value: Rows[T] } };

const TABLES: Table[] = ["games", "views", "files", "contents"];

let opening: Promise<IDBPDatabase<Schema>> | undefined;
const unwritten = { games: new Map(), views: new Map(), files: new Map(), contents: new Map() } as {
  [T in Table]: Map<string, Rows[T]>;
};

/** Whether there is work that the database has refused. */
export const hasUnwritten = signal(false);
/** Counts the changes to games and files, for lists to follow. */
export const changes = signal(0);

export const newId = (): string => crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);

async function database(): Promise<IDBPDatabase<Schema>> {
  opening ??= openDB<Schema>("damengine", 1, {
    upgrade(created) {
      for (const table of TABLES) created.createObjectStore(table, { keyPath: "id" });
    },
    terminated() {
      opening = undefined;
    },
  });
  return opening;
}

export async function read<T extends Table>(table: T, id: string): Promise<Rows[T] | undefined> {
  const stored = database().then((opened) => opened.get(table, id) as Promise<Rows[T] | undefined>);
  const row = await stored.catch(() => undefined);
  return unwritten[table].get(id) ?? row;
}

/** The most recently changed come first. */
export async function readAll<T extends "games" | "files">(table: T): Promise<Rows[T][]> {
  const stored = database().then((opened) => opened.getAll(table) as Promise<Rows[T][]>);
  const written = (await stored.catch(() => [])).filter(({ id }) => !unwritten[table].has(id));
  return [...written, ...unwritten[table].values()].sort((one, other) => other.changed - one.changed);
}

export async function gameIds(): Promise<Set<string>> {
  const stored = database().then((opened) => opened.getAllKeys("games"));
  return new Set([...(await stored.catch(() => [])), ...unwritten.games.keys()]);
}

/** Returns whether the row has reached the database. */
export async function write<T extends Table>(table: T, row: Rows[T]): Promise<boolean> {
  unwritten[table].set(row.id, row);
  await flush(table === "views" ? [table] : TABLES);
  return unwritten[table].get(row.id) !== row;
}

export async function remove(table: Table, id: string): Promise<void> {
  unwritten[table].delete(id);
  await database()
    .then((opened) => opened.delete(table, id))
    .catch(() => {});
  await flush(TABLES);
}

/** The stamps that this tab has read or written. */
const knownStamps = new Set<string>();
const forkListeners: ((id: string, newId: string) => void)[] = [];

/** Notes that this tab's next write of the game builds on this version of it. */
export const buildOn = ({ stamp }: StoredGame): unknown => knownStamps.add(stamp);
export const isKnown = ({ stamp }: StoredGame): boolean => knownStamps.has(stamp);

/** If another tab has changed a game in the meantime, ours gets a new id, and both are kept. */
export const onFork = (listener: (id: string, newId: string) => void): unknown => forkListeners.push(listener);

let flushing = Promise.resolve();

function flush(tables: Table[]): Promise<void> {
  flushing = flushing.then(async () => {
    let hasFailed = false;
    for (const table of tables) {
      for (const row of [...unwritten[table].values()]) {
        await put(table, row).catch(() => {
          hasFailed = true;
        });
      }
    }
    // Views are written all the time, and no work is lost with one.
    if (tables !== TABLES) return;
    hasUnwritten.value = hasFailed;
    changes.value += 1;
  });
  return flushing;
}

async function put(table: Table, row: Rows[Table]): Promise<void> {
  const transaction = (await database()).transaction(table, "readwrite");
  const writing = async () => {
    const old = "stamp" in row ? ((await transaction.store.get(row.id)) as StoredGame | undefined) : undefined;
    const id = old && !isKnown(old) ? newId() : row.id;
    if ("stamp" in row) buildOn(row);
    await transaction.store.put({ ...row, id });
    return id;
  };
  const [id] = await Promise.all([writing(), transaction.done]);
  const waiting = unwritten[table] as Map<string, Rows[Table]>;
  const latest = waiting.get(row.id);
  if (latest === row || id !== row.id) waiting.delete(row.id);
  if (id === row.id) return;
  if (latest && latest !== row) waiting.set(id, { ...latest, id });
  for (const listener of forkListeners) listener(row.id, id);
}
