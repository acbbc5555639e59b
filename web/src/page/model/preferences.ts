// Small choices that the browser remembers.

import { type Signal, signal } from "@preact/signals";
import type { Side } from "#bindings";

/** A signal whose value outlives a reload. Without storage it simply starts from `usual`. */
export function remembered<T>(name: string, usual: T, storage: () => Storage = () => localStorage): Signal<T> {
  const [key, value] = [`damengine ${name}`, signal(usual)];
  try {
    value.value = JSON.parse(storage().getItem(key) ?? "null") ?? usual;
  } catch {
    // The message about the games tells the user that storage is blocked.
  }
  value.subscribe((now) => {
    try {
      if (now !== usual) storage().setItem(key, JSON.stringify(now));
      else storage().removeItem(key);
    } catch {
      // As above.
    }
  });
  return value;
}

export interface TimeControl {
  minutes: number;
  /** In seconds. */
  increment: number;
}

/** What the dialogue for a new game asks. */
export interface Terms {
  /** The variant's name, followed by any house rules. */
  variant: string;
  colour: Side | "random";
  level: number;
  clock?: TimeControl;
  name: string;
}

export const lastTerms = remembered<Terms>("terms", { variant: "normal", colour: "White", level: 4, name: "Player" });
export const theme = remembered<"system" | "light" | "dark">("theme", "system");
export const isEngineOn = remembered("engine", true);
