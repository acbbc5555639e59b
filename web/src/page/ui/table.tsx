// The board that can be played on, with the players beside it.

import { useSignal } from "@preact/signals";
import type { ComponentChildren, TargetedPointerEvent } from "preact";
import { useRef } from "preact/hooks";
import type { Layout, Side } from "#bindings";
import { type Arrow, Board, cornersOf, sceneOf } from "../../view/board.tsx";
import { classes } from "../../view/controls.tsx";
import type { Point } from "../../view/motion.ts";
import { PieceIcon } from "../../view/piece.tsx";
import { counted, isKing, nameOf, opposite, sideOf, spokenMove } from "../../view/wording.ts";
import { running, shownTime } from "../model/clock.ts";
import { choose, goTo, highlights, isDestination, lift, selection } from "../model/entering.ts";
import { entry, header, isFlipped, nearSide, outlook, screen, timeLeft, tree } from "../model/game.ts";
import { match } from "../model/match.ts";
import { attempt } from "../model/messages.ts";
import { exercise } from "../model/practice.ts";

/** A press becomes a drag once it has gone this part of a square. */
const DRAG_DISTANCE = 0.2;

/** Where a pointer is on a board, in squares, and the playable square there or else -1. */
export function locate(event: TargetedPointerEvent<HTMLElement>, layout: Layout): { point: Point; square: number } {
  const { left, top, width, height } = event.currentTarget.getBoundingClientRect();
  const point: Point = [
    (layout.columns * (event.clientX - left)) / width,
    (layout.rows * (event.clientY - top)) / height,
  ];
  const square = cornersOf(layout, isFlipped.value).findIndex(
    ([x, y]) => x === Math.floor(point[0]) && y === Math.floor(point[1]),
  );
  return { point, square };
}

const shownEntry = () => exercise.value?.tried ?? entry.value;

/** `children` stand along the board's edge. */
export function Table({ arrows, children }: { arrows: Arrow[]; children?: ComponentChildren }) {
  const shown = shownEntry();
  return (
    <section class="table" aria-label="Board">
      <Player side={opposite(nearSide.value)} />
      <div class="frame">
        {children}
        <PlayableBoard arrows={arrows} />
      </div>
      <Player side={nearSide.value} />
      <p class="spoken" aria-live="polite">
        {spokenMove(tree.value.layout, shown.step, shown.previous?.step.turn)}
      </p>
    </section>
  );
}

function PlayableBoard({ arrows }: { arrows: Arrow[] }) {
  const { layout } = tree.value;
  const held = useSignal<Point | undefined>(undefined);
  /** A press on the piece that is being moved. `isAgain` if that piece was chosen already. */
  const press = useRef<{ point: Point; square: number; isAgain: boolean } | undefined>(undefined);

  const onPointerDown = (event: TargetedPointerEvent<HTMLElement>) => {
    if (event.button !== 0 || !event.isPrimary) return;
    const [{ point, square }, chosen] = [locate(event, layout), selection.value];
    const isAgain = square === (chosen?.landings.at(-1) ?? chosen?.from);
    event.currentTarget.setPointerCapture(event.pointerId);
    attempt(() => {
      if (square < 0) selection.value = undefined;
      else if (!isAgain && isDestination(square)) goTo(square);
      else if (isAgain || choose(square)) press.current = { point, square, isAgain };
    });
  };
  const onPointerMove = (event: TargetedPointerEvent<HTMLElement>) => {
    if (!press.current) return;
    const [{ point }, [x, y]] = [locate(event, layout), press.current.point];
    if (held.value || Math.hypot(point[0] - x, point[1] - y) > DRAG_DISTANCE) held.value = point;
  };
  const onPointerUp = (event: TargetedPointerEvent<HTMLElement>) => {
    const [{ square }, pressed] = [locate(event, layout), press.current];
    onPointerCancel();
    if (!pressed || (square === pressed.square && !pressed.isAgain)) return;
    // A capture may end where it began, so the piece's own square can be a destination too.
    if (isDestination(square)) attempt(() => goTo(square));
    else if (square === pressed.square) selection.value = undefined;
  };
  const onPointerCancel = () => {
    [press.current, held.value] = [undefined, undefined];
  };

  const scene = { ...sceneOf(shownEntry()), lift: lift.value && { ...lift.value, held: held.value } };
  return (
    <div class="playable" {...{ onPointerDown, onPointerMove, onPointerUp, onPointerCancel }}>
      <Board
        layout={layout}
        scene={scene}
        isFlipped={isFlipped.value}
        highlights={highlights.value}
        arrows={lift.value ? [] : arrows}
      />
    </div>
  );
}

function Player({ side }: { side: Side }) {
  const { pieces, turn } = shownEntry().step;
  const own = [...pieces].filter((piece) => sideOf(piece) === side);
  const kings = own.filter(isKing).length;
  const men = `${own.length - kings} ${own.length - kings === 1 ? "man" : "men"}`;
  const name = nameOf(header.value, side);
  const isOver = outlook.value.ending || (screen.value === "play" && match.value?.ending);
  const level = match.value && match.value.person !== side && `level ${match.value.level}`;
  return (
    <div class={classes("player", turn === side && !isOver && "to-move")} data-side={side}>
      <PieceIcon piece={side[0].toLowerCase()} />
      <strong>{name}</strong>
      <span class="faint">{[name !== side && side, level].filter(Boolean).join(", ")}</span>
      <span class="count">{kings > 0 ? `${men}, ${counted(kings, "king")}` : men}</span>
      {screen.value === "play" && <Clock side={side} />}
    </div>
  );
}

function Clock({ side }: { side: Side }) {
  const left = timeLeft.value?.[side];
  if (left === undefined) return null;
  return (
    <span class={classes("time", running.value === side && "running", left < 20_000 && "low")} role="timer">
      {shownTime(left)}
    </span>
  );
}
