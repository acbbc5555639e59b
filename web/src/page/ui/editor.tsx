// The screen for setting up a position.

import { useSignal } from "@preact/signals";
import { Eraser, Microscope, Repeat2, RotateCcw, Swords, Trash2, Undo2 } from "lucide";
import type { TargetedPointerEvent } from "preact";
import { useRef } from "preact/hooks";
import { GameRecord } from "#bindings";
import { Board } from "../../view/board.tsx";
import { Button, Icon } from "../../view/controls.tsx";
import { PieceIcon } from "../../view/piece.tsx";
import { SIDES } from "../../view/wording.ts";
import {
  analyseDraft,
  changeDraft,
  changeVariant,
  checkedDraft,
  discardDraft,
  draft,
  place,
  setDraftTo,
} from "../model/editor.ts";
import { flip, isFlipped, usualStart } from "../model/game.ts";
import { attempt } from "../model/messages.ts";
import { openDialogue } from "./commands.ts";
import { Choice, Field, VariantSelect } from "./forms.tsx";
import { Messages, Notice } from "./status.tsx";
import { locate } from "./table.tsx";

const PALETTE = { w: "White man", W: "White king", b: "Black man", B: "Black king", e: "Erase" };

export function EditorScreen() {
  const [{ variant, pieces, turn, id }, { fen, error }] = [draft.value, checkedDraft.value];
  const usual = usualStart(variant);
  const tool = useSignal("w");
  /** What a stroke puts on each square that it passes. */
  const stroke = useRef<string | undefined>(undefined);
  const paint = (event: TargetedPointerEvent<HTMLElement>) => {
    const { square } = locate(event, usual.layout);
    if (event.type === "pointerdown") stroke.current = pieces[square] === tool.value ? "e" : tool.value;
    if (event.buttons === 1 && stroke.current && square >= 0) attempt(() => place(square, stroke.current as string));
  };
  return (
    <main class="desk editing">
      <section class="table" aria-label="Board">
        <div class="frame">
          <div
            class="playable"
            onPointerDown={paint}
            onPointerMove={paint}
            onPointerLeave={() => (stroke.current = undefined)}
          >
            <Board layout={usual.layout} scene={{ pieces }} isFlipped={isFlipped.value} />
          </div>
        </div>
      </section>
      <section class="side card padded" aria-label="Editor">
        <Choice
          legend="Click squares to put this piece there"
          kind="palette"
          options={Object.entries(PALETTE).map(([piece, label]) => ({
            value: piece,
            label,
            picture: piece === "e" ? <Icon of={Eraser} /> : <PieceIcon piece={piece} />,
          }))}
          value={tool.value}
          onChoose={(piece) => (tool.value = piece)}
        />
        <Choice
          legend="To move"
          options={SIDES.map((side) => ({ value: side, label: side }))}
          value={turn}
          onChoose={(side) => changeDraft({ turn: side })}
        />
        <div class="actions">
          <Button kind="primary" icon={Microscope} disabled={!fen} onClick={() => attempt(analyseDraft)}>
            Analyse it
          </Button>
          <Button icon={Swords} disabled={!fen} onClick={() => openDialogue("new", true)}>
            Play from here
          </Button>
        </div>
        <Messages>{error && <Notice message={{ text: error, kind: "error" }} />}</Messages>
        <div class="actions">
          <Button icon={Trash2} onClick={() => changeDraft({ pieces: "e".repeat(pieces.length) })}>
            Clear the board
          </Button>
          <Button icon={RotateCcw} onClick={() => setDraftTo(usual)}>
            Usual start
          </Button>
          <Button icon={Repeat2} onClick={flip}>
            Flip the board
          </Button>
          <Button icon={Undo2} disabled={!id} onClick={discardDraft}>
            Discard changes
          </Button>
        </div>
        <Field label="Game">
          <VariantSelect value={variant} onChoose={changeVariant} />
        </Field>
        <Field label="FEN">
          <input
            key={fen}
            defaultValue={fen}
            spellcheck={false}
            onChange={({ currentTarget }) =>
              attempt(() => setDraftTo(new GameRecord(variant, currentTarget.value).tree()))
            }
          />
        </Field>
      </section>
    </main>
  );
}
