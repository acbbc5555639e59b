// The board, drawn as SVG in which a square has size 1.

import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Layout, Route } from "#bindings";
import { classes } from "./controls.tsx";
import type { Entry } from "./entries.ts";
import { HOP_MILLISECONDS, type Motion, motionBetween, type Point, type Scene } from "./motion.ts";
import { Piece } from "./piece.tsx";
import { isKing, sideOf, spokenPosition } from "./wording.ts";

/** `target` is where the chosen piece can land next, `end` where its capture can end. */
export type Highlights = Partial<Record<"chosen" | "target" | "end" | "forced", number[]>>;

export interface Arrow {
  route: Route;
  kind: "best" | "bad";
}

interface Props {
  layout: Layout;
  scene: Scene;
  isFlipped: boolean;
  highlights?: Highlights;
  arrows?: Arrow[];
}

export const sceneOf = ({ step, previous }: Entry): Scene => ({
  pieces: step.pieces,
  route: step.route,
  before: previous?.step.pieces,
});

/** The top left corner of each square. */
export function cornersOf({ rows, columns, squares }: Layout, isFlipped: boolean): Point[] {
  return squares.map(({ row, column }) => (isFlipped ? [columns - 1 - column, rows - 1 - row] : [column, row]));
}

const translation = ([x, y]: Point) => ({ transform: `translate(${x}px, ${y}px)` });

export function Board({ layout, scene, isFlipped, highlights = {}, arrows = [] }: Props) {
  const { pieces, route, lift } = scene;
  const corners = cornersOf(layout, isFlipped);
  const { motion, mover, serial } = useMotion(scene, corners);
  const moving = lift?.from ?? motion?.path.at(-1);
  const has = (kind: keyof Highlights, square: number) => highlights[kind]?.includes(square) && kind;
  const drawPiece = (square: number) => {
    const [piece, held] = [pieces[square], square === lift?.from ? lift.held : undefined];
    const place = (square === lift?.from ? lift.landings.at(-1) : undefined) ?? square;
    const state = held ? "held" : square === lift?.from ? "lifted" : lift?.taken.includes(square) && "taken";
    return (
      <g
        key={square}
        ref={square === motion?.path.at(-1) ? mover : undefined}
        class={classes("piece", state)}
        data-piece={`${sideOf(piece)} ${isKing(piece) ? "king" : "man"} ${layout.squares[place].name}`}
        style={translation(held ? [held[0] - 0.5, held[1] - 0.6] : corners[place])}
      >
        <Piece piece={piece} />
      </g>
    );
  };
  const occupied = [...corners.keys()].filter((square) => pieces[square] !== "e");
  return (
    <svg
      class="board"
      viewBox={`0 0 ${layout.columns} ${layout.rows}`}
      role="img"
      aria-label={`The board. ${spokenPosition(layout, pieces)}`}
    >
      <Squares layout={layout} corners={corners}>
        {(square) =>
          classes(
            (square === route?.from || square === route?.landings.at(-1)) && "moved",
            route?.victims.includes(square) && "emptied",
            has("forced", square),
            has("chosen", square),
          )
        }
      </Squares>
      {motion?.victims.map(({ square, piece, hops }) => (
        <g
          key={`${serial} ${square}`}
          class="victim"
          style={{ ...translation(corners[square]), animationDelay: `${hops * HOP_MILLISECONDS}ms` }}
        >
          <Piece piece={piece} />
        </g>
      ))}
      <g>
        {[...occupied.filter((square) => square !== moving), ...occupied.filter((square) => square === moving)].map(
          drawPiece,
        )}
      </g>
      <g class="names" style={{ "--columns": layout.columns }}>
        {corners.map(([x, y], square) => (
          <text key={square} x={x + 0.04} y={y + 0.03} dy="0.85em">
            {layout.squares[square].name}
          </text>
        ))}
      </g>
      {corners.map(([x, y], square) => {
        const kind = has("target", square) || has("end", square);
        const name = layout.squares[square].name;
        return (
          kind && (
            <circle
              key={name}
              class={kind}
              data-name={name}
              cx={x + 0.5}
              cy={y + 0.5}
              r={kind === "end" ? 0.27 : 0.16}
            />
          )
        );
      })}
      {arrows.map(({ route, kind }) => (
        <ArrowShape key={kind} kind={kind} points={[route.from, ...route.landings].map((square) => corners[square])} />
      ))}
    </svg>
  );
}

/** A small picture of a position. */
export function Diagram({ layout, pieces }: { layout: Layout; pieces: string }) {
  const corners = cornersOf(layout, false);
  return (
    <svg class="board diagram" viewBox={`0 0 ${layout.columns} ${layout.rows}`} aria-hidden="true">
      <Squares layout={layout} corners={corners} />
      {corners.map(([x, y], square) => {
        const side = sideOf(pieces[square])?.toLowerCase();
        return side && <circle key={square} class={side} cx={x + 0.5} cy={y + 0.5} r=".4" />;
      })}
    </svg>
  );
}

interface SquaresProps {
  layout: Layout;
  corners: Point[];
  /** The classes of a square. */
  children?: (square: number) => string;
}

function Squares({ layout: { rows, columns, squares }, corners, children: classesOf }: SquaresProps) {
  const usesLightSquares = squares.length === rows * columns;
  return (
    <g class="squares">
      {squares.map(({ row, column, name, isHill }, square) => {
        const isLight = usesLightSquares && (row + column) % 2 === 0;
        const [x, y] = corners[square];
        const kinds = classes(isLight && "light", isHill && "hill", classesOf?.(square));
        return <rect key={name} class={kinds} data-square={name} x={x} y={y} width="1" height="1" />;
      })}
    </g>
  );
}

function ArrowShape({ points, kind }: { points: Point[]; kind: Arrow["kind"] }): ComponentChildren {
  const [[fromX, fromY], [x, y]] = points.slice(-2);
  const angle = Math.atan2(y - fromY, x - fromX);
  const shaft = [...points.slice(0, -1), [x - 0.4 * Math.cos(angle), y - 0.4 * Math.sin(angle)]];
  return (
    <g class={`arrow ${kind}`} transform="translate(.5 .5)">
      <polyline points={shaft.join(" ")} />
      <path d="M.04 0-.44 .27v-.54z" transform={`translate(${x} ${y}) rotate(${(angle * 180) / Math.PI})`} />
    </g>
  );
}

/** Animates each change of the position. `mover` is for the element of the piece that moves. */
function useMotion(scene: Scene, corners: Point[]) {
  const mover = useRef<SVGGElement>(null);
  const last = useRef<{ scene: Scene; motion?: Motion; serial: number }>({ scene, serial: 0 }).current;
  const isNew = last.scene.pieces !== scene.pieces;
  if (isNew) Object.assign(last, { motion: motionBetween(last.scene, scene), serial: last.serial + 1 });
  last.scene = scene;
  useLayoutEffect(() => {
    const path = last.motion?.path ?? [];
    if (!isNew || path.length < 2 || matchMedia("(prefers-reduced-motion)").matches) return;
    const frames = path.map((square) => ({ ...translation(corners[square]), easing: "ease-in-out" }));
    mover.current?.animate(frames, HOP_MILLISECONDS * (path.length - 1));
  });
  return { motion: last.motion, serial: last.serial, mover };
}
