// Bringing along the games that earlier pages kept in local storage. What they stored is left there.

import { GameRecord, type Side } from "#bindings";
import { write } from "./database.ts";
import { storedForm } from "./game.ts";
import { errorText } from "./messages.ts";
import { remembered } from "./preferences.ts";

interface Earlier {
  /** Version 1 has the tree, and version 2 the game. */
  tree?: unknown;
  game?: unknown;
  path: string[];
  mode: "play" | "analyse";
  person: Side;
  skill: string;
  isFlipped: boolean;
}

/** The most recent comes last. */
const KEYS = [1, 2].flatMap((version) => [", earlier", ""].map((slot) => `damengine game, version ${version}${slot}`));

async function bringAlong(id: string, stored: string): Promise<boolean> {
  const { tree, game, path, mode, person, skill, isFlipped }: Earlier = JSON.parse(stored);
  const record = tree ? GameRecord.fromVersion1(JSON.stringify(tree)) : GameRecord.fromVersion2(JSON.stringify(game));
  const { steps } = record.tree();
  const { ending } = record.outlook(steps.at(-1)?.node ?? 0);
  const isMatch = mode === "play" && (ending || !record.header().winner);
  const match = isMatch ? { person, level: Number(skill), plies: steps.length, ending } : undefined;
  await write("views", { id, path, isFlipped });
  return write("games", storedForm(id, { record, isClosed: steps.length > 0 || !!match, match }));
}

function storedAt(key: string): string | null {
  try {
    return localStorage.getItem(key);
  } catch {
    return null;
  }
}

/** Returns a message if one of them cannot be opened. */
export async function bringEarlierGames(): Promise<string | undefined> {
  const done = remembered<string[]>("games brought along", []);
  let problem: string | undefined;
  for (const [index, key] of KEYS.entries()) {
    const stored = storedAt(key);
    if (!stored || done.value.includes(key)) continue;
    try {
      if (!(await bringAlong(`earlier${index}`, stored))) continue;
    } catch (error) {
      problem = `A game that an earlier version stored cannot be opened. ${errorText(error)}`;
    }
    done.value = [...done.value, key];
  }
  return problem;
}
