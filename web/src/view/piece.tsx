// The pieces, drawn in a square of size 1. They sit low in it, which leaves room for the square's name.

import { isKing, sideOf } from "./wording.ts";

function Disc({ y }: { y: number }) {
  return (
    <>
      <path class="rim" d={`M.12 ${y}v.13a.38 .235 0 0 0 .76 0v-.13z`} />
      <ellipse class="top" cx=".5" cy={y} rx=".38" ry=".235" />
    </>
  );
}

/** `piece` is Hub's letter for it. */
export function Piece({ piece }: { piece: string }) {
  return (
    <g class={sideOf(piece)?.toLowerCase()}>
      <ellipse class="shadow" cx=".51" cy=".71" rx=".395" ry=".235" />
      <Disc y={0.55} />
      {isKing(piece) ? (
        <>
          <Disc y={0.41} />
          <path class="crown" d="M.34 .52 .29 .33l.12 .08L.5 .27l.09 .14 .12-.08-.05 .19z" />
        </>
      ) : (
        <>
          <ellipse class="groove" cx=".5" cy=".55" rx=".265" ry=".155" />
          <ellipse class="groove" cx=".5" cy=".55" rx=".14" ry=".078" />
        </>
      )}
    </g>
  );
}

export function PieceIcon({ piece }: { piece: string }) {
  return (
    <svg class="piece-icon" viewBox=".05 .12 .9 .9" aria-hidden="true">
      <Piece piece={piece} />
    </svg>
  );
}
