// The address names the game and the screen. So each tab has its own, and Back and a reload find them.

import { batch, effect } from "@preact/signals";
import { GameRecord } from "#bindings";
import { buildOn, isKnown, read, readAll } from "./database.ts";
import { gameFrom, originalOf, warn } from "./files.ts";
import { begin, dialogue, gameId, gameOf, open, type Screen, screen, visit } from "./game.ts";
import { showTip, startMatch } from "./match.ts";
import { attempt } from "./messages.ts";
import { lastTerms } from "./preferences.ts";

const SCREENS: Screen[] = ["play", "analyse", "editor", "games"];

/** Opens a stored game or a file's. One that is still being played opens where it can go on. */
export async function openGame(id: string, wanted?: Screen): Promise<void> {
  const [stored, view, original] = await Promise.all([read("games", id), read("views", id), originalOf(id)]);
  const found = stored ? gameOf(stored) : original && gameFrom(original);
  if (!found) throw new Error("that game is not in this browser");
  if (stored) buildOn(stored);
  batch(() => {
    open(id, found, wanted ?? (found.match && !found.match.ending ? "play" : "analyse"), view);
    if (screen.value === "play") showTip();
    if (original && !stored) warn(original.warnings);
  });
}

export const linkTo = (variant: string, fen: string): string =>
  `${location.href.split("#")[0]}#${new URLSearchParams({ variant, fen })}`;

let isFollowing = false;

async function follow(): Promise<void> {
  const address = new URLSearchParams(location.hash.slice(1));
  const [id, wanted] = [address.get("game"), SCREENS.find((each) => each === address.get("screen"))];
  [isFollowing, dialogue.value] = [true, undefined];
  try {
    if (address.has("fen")) {
      const record = new GameRecord(address.get("variant") ?? "normal", address.get("fen") || undefined);
      begin({ record, isClosed: false }, "analyse");
    } else if (id) {
      await openGame(id, wanted);
    }
  } finally {
    if (!gameId.value) await openLatest();
    isFollowing = false;
    history.replaceState(null, "", ownAddress());
  }
}

/** A first visit finds a game ready to be played. */
async function openLatest(): Promise<void> {
  const [latest] = await readAll("games");
  const start = () => startMatch({ ...lastTerms.value, colour: "White", variant: "normal", clock: undefined });
  await (latest ? openGame(latest.id).catch(start) : start());
}

const ownAddress = () => `#${new URLSearchParams({ game: gameId.value, screen: screen.value })}`;

/** Opens what the address names, and from then on keeps the two in step. */
export async function followAddress(): Promise<void> {
  await attempt(follow);
  let last = `${visit.value} ${screen.value}`;
  effect(() => {
    const [place, address] = [`${visit.value} ${screen.value}`, ownAddress()];
    if (!isFollowing && address !== location.hash)
      history[place === last ? "replaceState" : "pushState"](null, "", address);
    last = place;
  });
  addEventListener("popstate", () => attempt(follow));
  // Another tab may have gone on with this game while this one was out of sight.
  document.addEventListener("visibilitychange", async () => {
    const stored = document.hidden ? undefined : await read("games", gameId.value);
    if (stored && !isKnown(stored)) attempt(() => openGame(stored.id, screen.value));
  });
}
