// Dialogues, and the controls in them.

import { X } from "lucide";
import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import { variantNames } from "#bindings";
import { Button } from "../../view/controls.tsx";
import { inUsualOrder, variantTitle } from "../../view/wording.ts";
import { dialogue } from "../model/game.ts";
import { attempt, passingMessage } from "../model/messages.ts";
import { Notice } from "./status.tsx";

export function closeDialogue(): void {
  dialogue.value = undefined;
}

interface DialogueProps {
  title: string;
  /** The main button, and what it and Enter do. */
  submit?: { label: string; disabled?: boolean; run: () => unknown };
  children: ComponentChildren;
}

export function Dialogue({ title, submit, children }: DialogueProps) {
  const box = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const opened = box.current;
    passingMessage.value = undefined;
    opened?.showModal();
    opened?.querySelector<HTMLElement>(".content :is(input:checked, :read-write, button)")?.focus();
    // Closing it gives the focus back to where it was.
    return () => opened?.close();
  }, []);
  const dismiss = () => attempt(closeDialogue);
  return (
    <dialog
      ref={box}
      aria-label={title}
      onCancel={dismiss}
      onPointerDown={({ target }) => target === box.current && dismiss()}
    >
      <form
        noValidate
        onSubmit={(event) => {
          event.preventDefault();
          if (submit && !submit.disabled) attempt(submit.run);
        }}
      >
        <header>
          <h2>{title}</h2>
          <Button kind="quiet" icon={X} label="Close" onClick={dismiss} />
        </header>
        <div class="content">{children}</div>
        <div role="alert">{passingMessage.value && <Notice message={passingMessage.value} />}</div>
        {submit && (
          <footer>
            <Button onClick={dismiss}>Cancel</Button>
            <Button type="submit" kind="primary" disabled={submit.disabled}>
              {submit.label}
            </Button>
          </footer>
        )}
      </form>
    </dialog>
  );
}

export function Field({ label, children }: { label: string; children: ComponentChildren }) {
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: The control is among the children.
    <label class="field">
      <span>{label}</span>
      {children}
    </label>
  );
}

interface ChoiceProps<T> {
  legend: string;
  /** `palette` shows only the pictures, and `grid` wraps a long list. */
  kind?: "palette" | "grid";
  options: { value: T; label: string; picture?: ComponentChildren }[];
  value: T;
  onChoose: (value: T) => unknown;
}

/** Radio buttons that look like a row of keys. */
export function Choice<T>({ legend, kind, options, value: chosen, onChoose }: ChoiceProps<T>) {
  const name = useId();
  return (
    <fieldset class="field">
      <legend>{legend}</legend>
      <div class={`choice ${kind ?? ""}`}>
        {options.map(({ value, label, picture }) => (
          <label key={label} title={kind === "palette" ? label : undefined}>
            <input
              type="radio"
              name={name}
              aria-label={label}
              checked={value === chosen}
              onChange={() => onChoose(value)}
            />
            {picture}
            {kind !== "palette" && label}
          </label>
        ))}
      </div>
    </fieldset>
  );
}

interface VariantSelectProps {
  /** A name, which may be followed by house rules. */
  value: string;
  /** The words for the empty value, if that can be chosen. */
  unset?: string;
  onChoose: (variant: string) => unknown;
}

export function VariantSelect({ value, unset, onChoose }: VariantSelectProps) {
  const names = new Set([...inUsualOrder(variantNames()), value].filter(Boolean));
  return (
    <select value={value} onChange={({ currentTarget }) => onChoose(currentTarget.value)}>
      {unset && <option value="">{unset}</option>}
      {[...names].map((name) => (
        <option key={name} value={name}>
          {variantTitle(name)}
        </option>
      ))}
    </select>
  );
}
