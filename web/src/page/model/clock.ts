// The clocks of a game against the engine. They stand still while the page is out of sight.

import { effect, type ReadonlySignal, signal } from "@preact/signals";
import type { Side } from "#bindings";
import { timeLeft } from "./game.ts";

const TICK_MILLISECONDS = 100;

/** The side whose clock is running. */
export const running = signal<Side | undefined>(undefined);
let chargedUntil = 0;

/** Takes the time that has passed off a side's clock, adds `increment`, and returns what is left. */
export function chargeClock(side: Side, increment = 0): number | undefined {
  const [times, now] = [timeLeft.peek(), performance.now()];
  if (!times) return undefined;
  const left = Math.max(0, times[side] - (running.peek() === side ? now - chargedUntil : 0)) + increment;
  chargedUntil = now;
  timeLeft.value = { ...times, [side]: left };
  return left;
}

export function runClock(ticking: ReadonlySignal<Side | undefined>, onFlag: (side: Side) => void): void {
  const isVisible = signal(!document.hidden);
  document.addEventListener("visibilitychange", () => {
    isVisible.value = !document.hidden;
  });
  effect(() => {
    const side = isVisible.value ? ticking.value : undefined;
    [running.value, chargedUntil] = [side, performance.now()];
    if (!side) return;
    const timer = setInterval(() => chargeClock(side) === 0 && onFlag(side), TICK_MILLISECONDS);
    return () => clearInterval(timer);
  });
}

const twoDigits = (number: number) => String(Math.floor(number)).padStart(2, "0");

/** As in `0:04:57`. */
export function pdnTime(milliseconds: number): string {
  const seconds = Math.round(milliseconds / 1000);
  return `${Math.floor(seconds / 3600)}:${twoDigits((seconds / 60) % 60)}:${twoDigits(seconds % 60)}`;
}

/** As in `4:57`, with tenths in the last ten seconds. */
export function shownTime(milliseconds: number): string {
  const tenths = milliseconds < 10_000 ? `.${Math.floor(milliseconds / 100) % 10}` : "";
  return `${Math.floor(milliseconds / 60_000)}:${twoDigits((milliseconds / 1000) % 60)}${tenths}`;
}
