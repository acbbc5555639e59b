// Whose turn it is, the field for typing a move, and the messages.

import { computed, signal } from "@preact/signals";
import { CircleAlert, Info, X } from "lucide";
import type { ComponentChildren } from "preact";
import { Button, classes, Icon } from "../../view/controls.tsx";
import { sentence } from "../../view/wording.ts";
import { hasUnwritten } from "../model/database.ts";
import { engineTrouble, retryEngine, troubleText } from "../model/engine.ts";
import { choices, legalMoves, play } from "../model/entering.ts";
import { dialogue, record, screen, visit } from "../model/game.ts";
import { isPlaying } from "../model/match.ts";
import { attempt, type Message, passingMessage } from "../model/messages.ts";
import { isEngineOn } from "../model/preferences.ts";

export function Status({ isOver, children }: { isOver?: boolean; children: ComponentChildren }) {
  return (
    <div class={classes("status", isOver && "over")}>
      <p role="status">{children}</p>
      {!isOver && <MoveField />}
    </div>
  );
}

function MoveField() {
  const submit = (field: HTMLInputElement) => {
    play(field.value);
    field.value = "";
  };
  return (
    <>
      <input
        id="move"
        aria-label="Type a move"
        aria-describedby="legal"
        placeholder="Type a move"
        autocomplete="off"
        autocapitalize="off"
        spellcheck={false}
        enterKeyHint="go"
        onInput={() => attempt(() => {})}
        onKeyDown={(event) => {
          const field = event.currentTarget;
          if (event.key === "Enter" && field.value.trim()) attempt(() => submit(field));
          if (event.key === "Escape") Object.assign(field, { value: "" }).blur();
          // In an empty field these keys have nothing to do, so they step through the game.
          if (!field.value && /^(Arrow|Home|End)/.test(event.key)) {
            field.blur();
            document.body.dispatchEvent(new KeyboardEvent("keydown", { key: event.key, bubbles: true }));
          }
        }}
      />
      <span id="legal" hidden>
        {legalMoves.value.map(({ text }) => text).join(", ")}
      </span>
    </>
  );
}

/** The lasting messages that the user has closed. They come back with the next game. */
const dismissed = signal<string[]>([]);
const keyOf = ({ text }: Message) => `${visit.value} ${text}`;

const lastingMessages = computed((): Message[] => {
  const messages: Message[] = [];
  const hasBoard = screen.value === "play" || screen.value === "analyse";
  if (hasUnwritten.value) {
    const text =
      "The browser's storage is blocked or full, so the page cannot keep anything. Export what you want to keep.";
    messages.push({ text, kind: "error" });
  }
  if (engineTrouble.value && (isPlaying.value || (screen.value === "analyse" && isEngineOn.value))) {
    const actions = [{ label: "Try again", run: retryEngine }];
    messages.push({ text: troubleText(engineTrouble.value), kind: "error", actions });
  }
  const { error, number } = record.value.problems();
  if (hasBoard && error) {
    const where = number ? `The game is shown up to move ${number.replace(/\.+$/, "")}. ` : "";
    messages.push({ text: where + sentence(error), kind: "error" });
  }
  if (choices.value.length > 0) {
    const actions = choices.value.slice(0, 6).map(({ text }) => ({ label: text, run: () => play(text) }));
    messages.push({ text: "Several captures end there. Choose the next square, or:", kind: "note", actions });
  }
  return messages.filter((message) => !dismissed.value.includes(keyOf(message)));
});

export function Messages({ children }: { children?: ComponentChildren }) {
  const passing = dialogue.value ? undefined : passingMessage.value;
  return (
    <div class="messages" role="alert">
      {lastingMessages.value.map((message) => (
        <Notice
          key={message.text}
          message={message}
          onClose={message.actions ? undefined : () => (dismissed.value = [...dismissed.value, keyOf(message)])}
        />
      ))}
      {children}
      {passing && <Notice message={passing} onClose={() => (passingMessage.value = undefined)} />}
    </div>
  );
}

export function Notice({ message: { text, kind, actions = [] }, onClose }: { message: Message; onClose?: () => void }) {
  return (
    <div class={`message ${kind}`}>
      <Icon of={kind === "error" ? CircleAlert : Info} />
      <div>
        <p>{text}</p>
        {actions.map(({ label, run }) => (
          <Button key={label} onClick={() => attempt(run)}>
            {label}
          </Button>
        ))}
      </div>
      {onClose && <Button kind="quiet" icon={X} label="Close the message" onClick={onClose} />}
    </div>
  );
}
