// What the list of a file's games and that of "My games" have in common.

import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import type { Header } from "#bindings";
import { variantTitle } from "../../view/wording.ts";
import { changes, readAll } from "../model/database.ts";

/** Case and accents do not matter in a filter. */
const plain = (text: string) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

export const searchText = ({ names, event, site, date, result = "", variant = "" }: Header): string =>
  plain([...names, event, site, date, result, variantTitle(variant)].join(" "));

/** A test of a `searchText` for having every word of a filter. */
export function matcher(filter: string): (text: string) => boolean {
  const words = plain(filter).split(/\s+/);
  return (text) => words.every((word) => text.includes(word));
}

/** The rows of a table of the database, which are read again when it changes. */
export function useStored<T extends "games" | "files">(table: T) {
  const rows = useSignal<Awaited<ReturnType<typeof readAll<T>>> | undefined>(undefined);
  useEffect(() => changes.subscribe(async () => (rows.value = await readAll(table))), [rows, table]);
  return rows.value;
}
