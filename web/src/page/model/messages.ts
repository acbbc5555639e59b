// What the page has to tell the user about the last thing that they did.

import { signal } from "@preact/signals";
import { sentence } from "../../view/wording.ts";

export interface Message {
  text: string;
  kind: "error" | "note";
  actions?: { label: string; run: () => unknown }[];
}

/** It goes with the next action, move or step. Lasting messages are worked out from their causes. */
export const passingMessage = signal<Message | undefined>(undefined);

export function say(text: string, ...actions: NonNullable<Message["actions"]>): void {
  passingMessage.value = { text, kind: "note", actions };
}

export const errorText = (error: unknown): string => sentence(error instanceof Error ? error.message : String(error));

/** Runs what the user has asked for. If it fails, they are told why. */
export async function attempt(action: () => unknown): Promise<void> {
  passingMessage.value = undefined;
  try {
    await action();
  } catch (error) {
    passingMessage.value = { text: errorText(error), kind: "error" };
  }
}
