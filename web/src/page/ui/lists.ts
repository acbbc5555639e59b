// What the list of a file's games and that of "My games" have in common.

import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import type { Header } from "#bindings";
import { variantTitle } from "../../view/wording.ts";
import { changes } from "../model/database.ts";

/** Case and accents do not matter in a filter. */
const plain = (text: string) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

export const searchText = ({ names, event, site, date, result = "", variant = "" }: Header): string =>
  plain([...names, event, site, date, result, variantTitle(variant)].join(" "));

/** A test of a `searchText` for having every word of a filter. */
export function matcher(filter: string): (text: string) => boolean {
  const words = plain(filter).split(/\s+/);
  return (text) => words.every((word) => text.includes(word));
}

/** What `load` reads from the database. It is read again after each change there. */
export function useStored<T>(load: () => Promise<T>): T | undefined {
  const found = useSignal<T | undefined>(undefined);
  useEffect(() => changes.subscribe(async () => (found.value = await load())), []);
  return found.value;
}
