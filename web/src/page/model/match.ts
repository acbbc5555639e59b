// A game against the engine. It goes on only while it is on the screen.

import { batch, computed, signal } from "@preact/signals";
import { type Ending, GameRecord, type Route, type Side } from "#bindings";
import { HOP_MILLISECONDS } from "../../view/motion.ts";
import { opposite, SIDES } from "../../view/wording.ts";
import { chargeClock, pdnTime, runClock } from "./clock.ts";
import type { Match } from "./database.ts";
import {
  engineTrouble,
  FULL_LEVEL,
  isPreparing,
  pointsOf,
  prepare,
  prepareTables,
  type Request,
  search,
} from "./engine.ts";
import {
  begin,
  commit,
  entries,
  entry,
  game,
  header,
  record,
  screen,
  show,
  timeLeft,
  tree,
  usualStart,
} from "./game.ts";
import { say } from "./messages.ts";
import type { Terms } from "./preferences.ts";
import { watch } from "./watch.ts";

export const ENGINE_NAME = "damengine";
/** An answer that comes sooner than this after a move's animation is easily missed. */
const PAUSE_MILLISECONDS = 250;
const HURRY_MILLISECONDS = 20_000;

export const match = computed(() => game.value.match);
export const isLive = computed(() => !!match.value && !match.value.ending);
/** The position that the game has reached. */
export const tip = computed(() => {
  const { mainLine } = entries.value;
  return mainLine[Math.min(match.value?.plies ?? 0, mainLine.length - 1)];
});
export const hasBegun = computed(() => (match.value?.plies ?? 0) > 0);
export const isPlaying = computed(() => screen.value === "play" && isLive.value);
export const isPersonsTurn = computed(() => isPlaying.value && tip.value.step.turn === match.value?.person);

/** What the user has asked the engine about the present position. */
export const question = signal<"hint" | "draw" | undefined>(undefined);
/** Whether the user has asked to resign, and has yet to confirm it. */
export const isResigning = signal(false);
export const hint = signal<Route | undefined>(undefined);

export function startMatch({ variant, colour, level, clock, name }: Terms, fen?: string): void {
  const person = colour === "random" ? SIDES[Math.floor(2 * Math.random())] : colour;
  const [fresh, today] = [new GameRecord(variant, fen), new Date()];
  if (fresh.outlook(0).ending) throw new Error("the game is already over in this position");
  const date = [today.getFullYear(), today.getMonth() + 1, today.getDate()].map((part) => `${part}`.padStart(2, "0"));
  const tags = {
    Event: `Against ${ENGINE_NAME} at level ${level}`,
    [person]: name.trim() || "Player",
    [opposite(person)]: ENGINE_NAME,
    Date: date.join("."),
    Skill: String(level),
    ...(clock && { TimeControl: `${60 * clock.minutes}+${clock.increment}` }),
  };
  for (const [tag, value] of Object.entries(tags)) fresh.setTag(tag, value);
  begin({ record: fresh, isClosed: true, match: { person, level, clock, plies: 0 } }, "play", {
    path: [],
    isFlipped: person !== usualStart(variant).start.turn,
    timeLeft: clock && { White: 60_000 * clock.minutes, Black: 60_000 * clock.minutes },
  });
}

/** The same game again, with the colours swapped. */
export function rematch(): void {
  const { person, level, clock } = match.value as Match;
  const [{ variant, start }, name] = [tree.value, header.value.names[SIDES.indexOf(person)]];
  startMatch({ variant, colour: opposite(person), level, clock, name }, start.fen);
}

export function advance(move: string): void {
  const [now, edited, { node, turn }] = [match.value as Match, record.value.copy(), tip.value.step];
  const added = edited.advance(node, move);
  const wasFollowing = entry.value === tip.value;
  batch(() => {
    const left = chargeClock(turn, now.plies > 0 ? 1000 * (now.clock?.increment ?? 0) : 0);
    if (left !== undefined) edited.setClock(added, pdnTime(left));
    const { ending } = edited.outlook(added);
    if (ending) edited.finish(added, ending.winner);
    commit(
      { ...game.value, record: edited, match: { ...now, plies: now.plies + 1, ending } },
      wasFollowing ? added : undefined,
    );
  });
}

function end(ending: Ending): void {
  const edited = record.value.copy();
  const last = edited.finish(tip.value.step.node, ending.winner);
  edited.setTag("Termination", ending.reason.slice(0, -1));
  commit({ ...game.value, record: edited, match: { ...(match.value as Match), ending } }, last);
}

export function resign(): void {
  const { person } = match.value as Match;
  end({ winner: opposite(person), reason: `${person} resigned.` });
}

/** The number of plies before the user's last move, or -1 if they have made none. */
export const takeBackPoint = computed(() => {
  const played = entries.value.mainLine.slice(0, match.value?.plies);
  return played.findLastIndex(({ step }) => step.turn === match.value?.person);
});

/** The moves stay in the record, and become a variation when another is played. */
export function takeBack(): void {
  const plies = takeBackPoint.value;
  if (plies < 0 || !isPlaying.value) return;
  commit({ ...game.value, match: { ...(match.value as Match), plies } }, entries.value.mainLine[plies].step.node);
}

export function ask(what: "hint" | "draw"): void {
  if (isPersonsTurn.value && (what === "hint" || hasBegun.value)) question.value = what;
}

export function askToResign(): void {
  isResigning.value = isPlaying.value && hasBegun.value;
}

export const showTip = (): void => show(tip.value.step.node);

function searchAtTip(request: Omit<Request, "variant" | "position">): () => void {
  const position = record.value.outlook(tip.value.step.node).game;
  return search({ variant: tree.value.variant, position, ...request });
}

/** Returns the function that cancels the move. */
function makeEnginesMove(): () => void {
  const [{ level, clock }, { turn, route }] = [match.value as Match, tip.value.step];
  const left = timeLeft.value?.[turn] ?? Infinity;
  const pause = left < HURRY_MILLISECONDS ? 0 : PAUSE_MILLISECONDS + HOP_MILLISECONDS * (route?.landings.length ?? 1);
  const onClock = clock ? ` time=${Math.round(left) / 1000 - clock.increment} inc=${clock.increment}` : "";
  const due = performance.now() + pause;
  let timer: number | undefined;
  const cancel = searchAtTip({
    go: `think move-time=1${onClock}`,
    level,
    onDone(move) {
      timer = setTimeout(() => advance(move), due - performance.now());
    },
  });
  return () => {
    cancel();
    clearTimeout(timer);
  };
}

function answer(asked: "hint" | "draw"): () => void {
  return searchAtTip({
    go: "analyze move-time=0.5",
    onDone(move, [best]) {
      const { node } = tip.value.step;
      question.value = undefined;
      if (asked === "hint") {
        const found = record.value.outlook(node).legal.find(({ hub }) => hub === move);
        showTip();
        hint.value = found?.route;
        say(`Try ${found?.text}.`);
      } else if (record.value.acceptsDraw(node, pointsOf(best))) {
        end({ winner: "draw", reason: "A draw was agreed." });
      } else {
        say(`${ENGINE_NAME} declines the draw.`);
      }
    },
  });
}

export function runMatches(): void {
  const canSearch = computed(() => isPlaying.value && !engineTrouble.value);
  watch([canSearch, tree], () => {
    if (!canSearch.value) return;
    prepare(tree.value.variant);
    if (match.value?.level === FULL_LEVEL) prepareTables();
  });
  watch([tip, screen], () => {
    [question.value, hint.value, isResigning.value] = [undefined, undefined, false];
  });
  watch([canSearch, tip, question], () => {
    if (!canSearch.value) return undefined;
    return isPersonsTurn.value ? question.value && answer(question.value) : makeEnginesMove();
  });
  // The clocks start with the first move, and the engine is not charged for its download.
  const ticking = computed((): Side | undefined => {
    const isWaiting = !isPersonsTurn.value && isPreparing.value;
    return canSearch.value && match.value?.clock && hasBegun.value && !isWaiting ? tip.value.step.turn : undefined;
  });
  runClock(ticking, (side) => end({ winner: opposite(side), reason: `${side} ran out of time.` }));
}
