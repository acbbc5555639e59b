// Opening files and pasted texts, and handing games back as files.

import { computed, signal } from "@preact/signals";
import { type GameFile, GameRecord, isFenList, type ListedGame, readFile } from "#bindings";
import { sentence, variantTitle } from "../../view/wording.ts";
import { read, readAll, write } from "./database.ts";
import { begin, type Game, gameId, tree } from "./game.ts";
import { errorText, say } from "./messages.ts";

const MAX_BYTES = 20_000_000;
const MAX_WARNINGS = 3;

/** The file that the game on the board comes from, or last came from. */
const lastFile = signal<(GameFile & { name: string }) | undefined>(undefined);

/** A file's game has an id from the start, under which it is stored once it has been changed. */
export const idInFile = (file: string, index: number): string => `${file}-${index + 1}`;

export const source = computed(() => {
  const [id, number] = gameId.value.split("-");
  return lastFile.value?.id === id ? { ...lastFile.value, index: Number(number) - 1 } : undefined;
});

export function gameFrom({ text, header, plies }: ListedGame): Game {
  if (!header.variant) throw new Error(`${errorText(header.error)} You can choose its game when you import it`);
  return { record: GameRecord.fromPdn(text, header.variant), isClosed: plies > 0 || !!header.result };
}

/** Fetches the file that a game's id names, and returns the game as it is there. */
export async function originalOf(id: string): Promise<ListedGame | undefined> {
  const [fileId, number] = id.split("-");
  if (number && lastFile.value?.id !== fileId) {
    const [file, contents] = await Promise.all([read("files", fileId), read("contents", fileId)]);
    if (file && contents) lastFile.value = { ...contents, name: file.name };
  }
  return lastFile.value?.id === fileId ? lastFile.value.games[Number(number) - 1] : undefined;
}

/** Tells the user what the reader has repaired or assumed. */
export function warn(warnings: string[]): void {
  const shown = [...new Set(warnings)].slice(-MAX_WARNINGS);
  if (shown.length > 0) say(shown.map(sentence).join(" "));
}

function canOpen(listed: ListedGame): boolean {
  try {
    return !!gameFrom(listed);
  } catch {
    return false;
  }
}

/** The id of the first game of a stored file that can be opened. */
export async function firstOf(fileId: string): Promise<string> {
  await originalOf(idInFile(fileId, 0));
  return idInFile(fileId, Math.max(0, lastFile.value?.games.findIndex(canOpen) ?? 0));
}

/**
 * Reads a file or a pasted text, and opens its first game with `openGame`. A bare FEN says nothing about
 * its game, so unless `variant` is given it is taken for the one on the board.
 */
export async function importGames(
  input: File | string,
  openGame: (id: string) => Promise<void>,
  variant?: string,
): Promise<void> {
  const blob = new Blob([input]);
  if (blob.size > MAX_BYTES) throw new Error("the page reads files of up to 20 MB");
  const bytes = new Uint8Array(await blob.arrayBuffer());
  const isFen = isFenList(await blob.slice(0, 100).text());
  let file = readFile(bytes, variant ?? (isFen ? tree.value.variant : undefined));
  if (isFen && !variant && !file.games.some(canOpen)) file = readFile(bytes);
  if (file.games.length === 0) throw new Error("the text holds no game");
  const first = file.games.find(canOpen) ?? file.games[0];
  const opened = gameFrom(first);
  // With no tag and no legal move, it is more likely a slip than a game to keep.
  if (first.header.error && first.plies === 0 && !first.text.includes("[")) throw new Error(first.header.error);
  if (typeof input === "string" && file.games.length === 1 && !first.header.error) {
    begin(opened, "analyse");
  } else {
    const name = typeof input === "string" ? "Pasted text" : input.name;
    lastFile.value = { ...file, name };
    await write("contents", file);
    await write("files", { id: file.id, name, count: file.games.length, changed: Date.now() });
    await openGame(idInFile(file.id, file.games.indexOf(first)));
  }
  const isGuess = first.header.isGuess || (isFen && !variant);
  const guess = `the text does not name its game, so it is read as ${variantTitle(tree.value.variant)}`;
  warn([...first.warnings, ...(isGuess ? [guess] : [])]);
}

/** The file that the game on the board comes from, with the changes to any of its games. */
export async function editedFile({ id, games }: GameFile): Promise<string> {
  const edited = new Map((await readAll("games")).map((stored) => [stored.id, stored.game.pdn]));
  return games.map(({ text }, index) => `${(edited.get(idInFile(id, index)) ?? text).trim()}\n\n`).join("");
}

export function saveAs(name: string, text: string): void {
  const address = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href: address, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(address), 10_000);
}
