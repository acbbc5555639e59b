// Working out the animation that leads from one board to the next.

import type { Route } from "#bindings";

export const HOP_MILLISECONDS = 220;

/** A position, with the move that has led to it and the pieces before that move. */
export interface Scene {
  pieces: string;
  route?: Route;
  before?: string;
  lift?: Lift;
}

/** A piece that the user has started to move. */
export interface Lift {
  from: number;
  landings: number[];
  /** The pieces that it has jumped. */
  taken: number[];
  /** Where it is being dragged, in squares from the top left. */
  held?: Point;
}

export type Point = [x: number, y: number];

export interface Motion {
  /** The squares that the piece passes. It stands on the last one afterwards. */
  path: number[];
  /** Each fades once the piece has made that many hops. */
  victims: { square: number; piece: string; hops: number }[];
}

export function motionBetween(old: Scene, { pieces, route, before }: Scene): Motion | undefined {
  if (old.route && old.before === pieces && before !== old.pieces) {
    return { path: [old.route.landings[old.route.landings.length - 1], old.route.from], victims: [] };
  }
  if (!route || before !== old.pieces) return undefined;
  const path = pathLeft(route, old.lift?.from === route.from ? old.lift : undefined);
  const skipped = route.landings.length - (path.length - 1);
  const victims = route.victims.map((square, hop) => ({
    square,
    piece: before[square],
    hops: Math.max(0, hop + 0.5 - skipped),
  }));
  return { path, victims };
}

/** The part of a route that the user has not made by hand. They may have gone another way round. */
function pathLeft({ from, landings }: Route, lift?: Lift): number[] {
  const [whole, made] = [[from, ...landings], lift?.landings ?? []];
  if (lift?.held) return whole.slice(-1);
  const isSameWay = made.every((square, hop) => landings[hop] === square);
  return isSameWay ? whole.slice(made.length) : [...made.slice(-1), ...whole.slice(-1)];
}
