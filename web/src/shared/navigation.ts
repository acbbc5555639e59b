// The keys and buttons that step through a game.

import { byId } from "./dom.ts";

/** These are also the ids of the buttons. */
const DIRECTIONS = ["first", "back", "forward", "last", "leave"] as const;
export type Direction = (typeof DIRECTIONS)[number];

const KEYS: Record<string, Direction> = {
  Home: "first",
  ArrowLeft: "back",
  ArrowRight: "forward",
  End: "last",
  Escape: "leave",
};

/** The keys work everywhere except in a text field. A selector that has the focus does not get them. */
export function watchNavigation(step: (direction: Direction) => unknown): void {
  for (const direction of DIRECTIONS) byId(direction).onclick = () => step(direction);
  document.onkeydown = (event) => {
    const isTyping = event.target instanceof Element && event.target.matches("input, textarea");
    if (event.key in KEYS && !isTyping && !event.altKey && !event.metaKey) {
      event.preventDefault();
      step(KEYS[event.key]);
    }
  };
}
