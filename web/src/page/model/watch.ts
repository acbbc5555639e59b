import { effect, type ReadonlySignal, untracked } from "@preact/signals";

/**
 * Runs `action` now, and again whenever one of `signals` changes. Whatever else it reads does not count.
 * If it returns a function, that is called before the next run.
 */
export function watch(signals: ReadonlySignal<unknown>[], action: () => unknown): void {
  effect(() => {
    for (const watched of signals) watched.value;
    const result = untracked(action);
    return typeof result === "function" ? () => result() : undefined;
  });
}
