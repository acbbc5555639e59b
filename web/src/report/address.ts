// The address says which game and move are shown, so that a reload, Back and a link all find them.

import { useLayoutEffect, useState } from "preact/hooks";

/** An address such as `#2/17` has the game's place in the report, from 1, and a node of that game. */
export interface Place {
  index: number;
  node?: number;
}

function readPlace(gameCount: number): Place {
  const [number, node] = location.hash.slice(1).split("/").map(Number);
  return Number.isInteger(number) && number >= 1 && number <= gameCount ? { index: number - 1, node } : { index: 0 };
}

/** Another game is a new entry of the browser's history, and another move is not. */
export function usePlace(gameCount: number): [Place, (place: Place) => void] {
  const [place, setPlace] = useState(() => readPlace(gameCount));
  useLayoutEffect(() => {
    const follow = () => setPlace(readPlace(gameCount));
    addEventListener("popstate", follow);
    return () => removeEventListener("popstate", follow);
  }, [gameCount]);
  const go = (next: Place) => {
    setPlace(next);
    const address = `#${next.index + 1}${next.node === undefined ? "" : `/${next.node}`}`;
    history[next.index === place.index ? "replaceState" : "pushState"](null, "", address);
  };
  return [place, go];
}
