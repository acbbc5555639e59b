// The keys and buttons that step through a game.

import { ChevronFirst, ChevronLast, ChevronLeft, ChevronRight, Repeat2 } from "lucide";
import type { ComponentChildren } from "preact";
import { Button } from "./controls.tsx";
import type { Direction } from "./entries.ts";

export const STEP_KEYS: Record<string, Direction> = {
  Home: "first",
  ArrowLeft: "back",
  ArrowRight: "forward",
  End: "last",
  ArrowUp: "above",
  ArrowDown: "below",
  Escape: "leave",
};

/** Whether a key belongs to a field that the user can type in, or to the browser. */
export function isKeyTaken({ target, altKey, defaultPrevented }: KeyboardEvent): boolean {
  const isTyping = target instanceof Element && target.matches(":read-write");
  return isTyping || altKey || defaultPrevented;
}

interface Props {
  onStep: (direction: Direction) => void;
  onFlip: () => void;
  children?: ComponentChildren;
}

export function Navigation({ onStep, onFlip, children }: Props) {
  return (
    <fieldset class="navigation" aria-label="Step through the game">
      <Button kind="quiet" icon={Repeat2} label="Flip the board" shortcut="F" onClick={onFlip} />
      <Button kind="quiet" icon={ChevronFirst} label="Start" shortcut="Home" onClick={() => onStep("first")} />
      <Button kind="quiet" icon={ChevronLeft} label="Back" shortcut="←" onClick={() => onStep("back")} />
      <Button kind="quiet" icon={ChevronRight} label="Forward" shortcut="→" onClick={() => onStep("forward")} />
      <Button kind="quiet" icon={ChevronLast} label="End" shortcut="End" onClick={() => onStep("last")} />
      {children}
    </fieldset>
  );
}
