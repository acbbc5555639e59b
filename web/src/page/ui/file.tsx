// The games of the file that the game on the board comes from.

import { signal } from "@preact/signals";
import { Pencil } from "lucide";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { Button, Icon } from "../../view/controls.tsx";
import { counted, dateText, playersOf } from "../../view/wording.ts";
import { openGame } from "../model/address.ts";
import { gameIds } from "../model/database.ts";
import { idInFile, source } from "../model/files.ts";
import { attempt } from "../model/messages.ts";
import { matcher, searchText, useStored } from "./lists.ts";

/** A long list is drawn this many games at a time. */
const PAGE = 200;

const filters = signal<Record<string, string>>({});

export function FilePanel() {
  const { id, name, games, index: current } = source.value as NonNullable<typeof source.value>;
  const filter = filters.value[id] ?? "";
  const texts = useMemo(() => games.map(({ header }) => searchText(header)), [games]);
  const found = useMemo(() => {
    const matches = matcher(filter);
    return [...texts.keys()].filter((index) => matches(texts[index]));
  }, [texts, filter]);
  const [chosenStart, setStart] = useState<number>();
  const start = chosenStart ?? PAGE * Math.floor(Math.max(0, found.indexOf(current)) / PAGE);
  const shown = found.slice(start, start + PAGE);
  const edited = useStored(gameIds);
  const list = useRef<HTMLUListElement>(null);
  useLayoutEffect(() => {
    const row = list.current?.querySelector<HTMLElement>("[aria-current=true]");
    list.current?.scrollTo(0, row ? row.offsetTop - list.current.clientHeight / 2 : 0);
  }, [start, id]);
  const tabStop = shown.includes(current) ? current : shown[0];
  return (
    <div class="file">
      <div class="padded">
        <input
          type="search"
          aria-label="Filter the games"
          placeholder="Filter: player, event, year"
          value={filter}
          onInput={({ currentTarget }) => {
            filters.value = { ...filters.value, [id]: currentTarget.value };
            setStart(undefined);
          }}
        />
        <p class="faint">{`${name}: ${filter ? `${found.length} of ` : ""}${counted(games.length, "game")}`}</p>
      </div>
      <ul class="rows" ref={list} onKeyDown={moveFocus}>
        {shown.map((index) => {
          const { header, plies } = games[index];
          const facts = [dateText(header.date), header.event, plies === 0 && "a position"].filter(Boolean).join(" · ");
          return (
            <li key={index}>
              <button
                type="button"
                aria-current={index === current}
                tabIndex={index === tabStop ? 0 : -1}
                onClick={() => attempt(() => openGame(idInFile(id, index), "analyse"))}
              >
                <span class="faint">{index + 1}</span>
                <span class="lines">
                  <strong>{playersOf(header)}</strong>
                  <span class="faint">{facts}</span>
                </span>
                {edited?.has(idInFile(id, index)) && (
                  <span class="faint" role="img" title="Has your changes">
                    <Icon of={Pencil} />
                  </span>
                )}
                <span class={header.error ? "error" : ""}>
                  {header.error ? "error" : header.result?.replaceAll("1/2", "½")}
                </span>
              </button>
            </li>
          );
        })}
      </ul>
      {found.length > PAGE && (
        <div class="pager">
          <Button disabled={start === 0} onClick={() => setStart(start - PAGE)}>
            Earlier
          </Button>
          <span class="faint">{`${start + 1} to ${start + shown.length}`}</span>
          <Button disabled={start + PAGE >= found.length} onClick={() => setStart(start + PAGE)}>
            Later
          </Button>
        </div>
      )}
    </div>
  );
}

/** The list is one stop for Tab, and the arrows go up and down in it. */
function moveFocus(event: KeyboardEvent): void {
  const row = (event.target as Element).closest("li");
  if (event.key !== "ArrowUp" && event.key !== "ArrowDown") return;
  event.preventDefault();
  (event.key === "ArrowUp" ? row?.previousElementSibling : row?.nextElementSibling)?.querySelector("button")?.focus();
}
