// The opening book's moves for the position.

import { signal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { hasBook, OpeningBook } from "#bindings";
import { Button } from "../../view/controls.tsx";
import { variantTitle } from "../../view/wording.ts";
import { download } from "../../worker/wasm.ts";
import { play } from "../model/entering.ts";
import { entry, record, tree } from "../model/game.ts";
import { attempt } from "../model/messages.ts";

/** By variant. Each is fetched when it is first looked at. */
const books = signal<Record<string, OpeningBook | "loading" | "failed">>({});

async function load(variant: string): Promise<void> {
  books.value = { ...books.value, [variant]: "loading" };
  const opening = download(`${variant}.book`).then((file) => new OpeningBook(new Uint8Array(file)));
  const book = await opening.catch(() => "failed" as const);
  books.value = { ...books.value, [variant]: book };
}

export function BookPanel() {
  const { variant } = tree.value;
  const book = books.value[variant] ?? "loading";
  useEffect(() => {
    if (hasBook(variant) && !books.value[variant]) load(variant);
  }, [variant]);
  if (!hasBook(variant)) return <p class="empty">There is no opening book for {variantTitle(variant)}.</p>;
  if (book === "loading") return <p class="empty">Loading the book…</p>;
  if (book === "failed") {
    return (
      <div class="padded centred">
        <p class="error">The book could not be downloaded.</p>
        <Button onClick={() => load(variant)}>Try again</Button>
      </div>
    );
  }
  const moves = book.moves(record.value, entry.value.step.node);
  if (moves.length === 0) return <p class="empty">This position is not in the book.</p>;
  return (
    <div class="padded">
      <p class="faint">The book's moves, with their scores for White.</p>
      <ul class="rows">
        {moves.map(({ text, score }, rank) => (
          <li key={rank}>
            <button type="button" onClick={() => attempt(() => play(text))}>
              <strong>{text}</strong>
              <span>{score}</span>
            </button>
          </li>
        ))}
      </ul>
    </div>
  );
}
