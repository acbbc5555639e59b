// The tools under the list of moves: marks, comments, and changes to the lines.

import { ArrowUp, ArrowUpToLine, MessageSquareText, Redo, Trash2, Undo } from "lucide";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { GameRecord } from "#bindings";
import { Button } from "../../view/controls.tsx";
import { MARKS } from "../../view/move-list.tsx";
import { stepTitle } from "../../view/wording.ts";
import {
  canDelete,
  canPromote,
  deleteFromHere,
  promote,
  redo,
  redoable,
  setComment,
  setMark,
  undo,
  undoable,
} from "../model/edits.ts";
import { entry, record } from "../model/game.ts";
import { attempt } from "../model/messages.ts";
import { isCommenting } from "./commands.ts";

export function Tools() {
  const { route, marks } = entry.value.step;
  const run = (action: () => unknown) => () => attempt(action);
  return (
    <>
      {isCommenting.value && <Comments />}
      <fieldset class="tools" aria-label="Edit the game">
        {Object.entries(MARKS).map(([mark, meaning]) => {
          const isSet = marks.some(({ text }) => text === mark);
          return (
            <button
              key={mark}
              type="button"
              class={`button quiet square ${meaning}`}
              aria-label={`Mark as ${meaning}`}
              title={`Mark as ${meaning}`}
              aria-pressed={isSet}
              disabled={!route}
              onClick={run(() => setMark(isSet ? "" : mark))}
            >
              {mark}
            </button>
          );
        })}
        <Button
          kind="quiet"
          icon={MessageSquareText}
          label="Comment"
          shortcut="C"
          aria-pressed={isCommenting.value}
          onClick={() => (isCommenting.value = !isCommenting.value)}
        />
        <Button
          kind="quiet"
          icon={ArrowUp}
          label="Promote the variation"
          shortcut="U"
          disabled={!canPromote.value}
          onClick={run(() => promote(false))}
        />
        <Button
          kind="quiet"
          icon={ArrowUpToLine}
          label="Make it the main line"
          disabled={!canPromote.value}
          onClick={run(() => promote(true))}
        />
        <Button
          kind="quiet"
          icon={Trash2}
          label="Delete from this move"
          shortcut="Delete"
          disabled={!canDelete.value}
          onClick={run(deleteFromHere)}
        />
        <Button
          kind="quiet"
          icon={Undo}
          label="Undo"
          shortcut="Ctrl+Z"
          disabled={undoable.value.length === 0}
          onClick={run(undo)}
        />
        <Button
          kind="quiet"
          icon={Redo}
          label="Redo"
          shortcut="Ctrl+Y"
          disabled={redoable.value.length === 0}
          onClick={run(redo)}
        />
      </fieldset>
    </>
  );
}

/** A move may have several comments, with variations between them. Each has its own field. */
function Comments() {
  const { step } = entry.value;
  const box = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => box.current?.querySelector("textarea")?.focus(), []);
  // The record trims what is typed and drops an empty comment, so the fields keep their own texts.
  const typed = useRef<{ texts: string[]; record?: GameRecord; node?: number }>({ texts: [] }).current;
  if (typed.record !== record.value || typed.node !== step.node) {
    const texts = record.value.comments(step.node);
    Object.assign(typed, { texts: texts.length > 0 ? texts : [""], record: record.value, node: step.node });
  }
  const write = (field: number, text: string) => {
    const isWritten = (each: string) => each.trim() !== "";
    const slot = typed.texts.slice(0, field).filter(isWritten).length;
    setComment(isWritten(typed.texts[field]) ? slot : typed.texts.length, text);
    [typed.texts[field], typed.record] = [text, record.value];
  };
  return (
    <div class="comments" ref={box}>
      {typed.texts.map((text, field) => (
        <textarea
          key={field}
          rows={2}
          aria-label={`Comment on ${stepTitle(step)}`}
          placeholder={step.route ? `Your comment on ${stepTitle(step)}` : "Your comment on this position"}
          value={text}
          onInput={({ currentTarget }) => attempt(() => write(field, currentTarget.value))}
          onKeyDown={({ key }) => {
            if (key === "Escape") isCommenting.value = false;
          }}
        />
      ))}
    </div>
  );
}
