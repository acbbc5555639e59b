// What our own page and the worker send each other. Other sites send and get only Hub lines.

import type { SavedGame } from "#bindings";

/** The page has compiled the module already, and hands it over to save the worker that work. */
export interface Handover {
  module: WebAssembly.Module;
  /** The PDN of a game to review. */
  review?: string;
}

/** One more position has been searched, or the reviewed game is ready. */
export type ReviewEvent = { kind: "progress" } | { kind: "done"; game: SavedGame };
