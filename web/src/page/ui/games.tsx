// The screen "My games": everything that the browser keeps.

import { useSignal } from "@preact/signals";
import { Download, FileText, Plus, Trash2, Upload } from "lucide";
import { Diagram } from "../../view/board.tsx";
import { Button, Icon } from "../../view/controls.tsx";
import { counted, dateText, playersOf, variantTitle } from "../../view/wording.ts";
import { openGame } from "../model/address.ts";
import { read, readAll, remove, type StoredFile, type StoredGame, write } from "../model/database.ts";
import { firstOf, saveAs } from "../model/files.ts";
import { usualStart } from "../model/game.ts";
import { attempt, say } from "../model/messages.ts";
import { chosenTab, openDialogue } from "./commands.ts";
import { matcher, searchText, useStored } from "./lists.ts";
import { Messages } from "./status.tsx";

const PAGE = 60;

const timeText = (time: number) => new Date(time).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });

export function GamesScreen() {
  const [filter, limit] = [useSignal(""), useSignal(PAGE)];
  const [games, files] = [
    useStored(() => readAll("games"))?.filter(({ summary }) => !summary.isBlank),
    useStored(() => readAll("files")),
  ];
  if (!games || !files) return <main class="library" />;
  const matches = matcher(filter.value);
  const found = games.filter(({ summary }) => matches(searchText(summary.header)));
  const saveAll = () => saveAs("my-games.pdn", found.map(({ game }) => game.pdn).join(""));
  return (
    <main class="library">
      <header>
        <h2>My games</h2>
        <input
          type="search"
          aria-label="Filter the games"
          placeholder="Filter: player, event, year"
          value={filter}
          onInput={({ currentTarget }) => (filter.value = currentTarget.value)}
        />
        <Button icon={Download} disabled={found.length === 0} onClick={saveAll}>
          Save as PDN
        </Button>
      </header>
      <Messages />
      {found.length === 0 && (
        <div class="card padded centred">
          <p class="faint">
            {games.length > 0
              ? "No game fits the filter."
              : "Every game that you play or change is kept here, in this browser."}
          </p>
          <div class="buttons">
            <Button kind="primary" icon={Plus} onClick={() => openDialogue("new")}>
              Start a game
            </Button>
            <Button icon={Upload} onClick={() => openDialogue("import")}>
              Import games
            </Button>
          </div>
        </div>
      )}
      <ul class="cards" aria-label="Games">
        {found.slice(0, limit.value).map((stored) => (
          <GameCard key={stored.id} stored={stored} />
        ))}
      </ul>
      {found.length > limit.value && <Button onClick={() => (limit.value += PAGE)}>Show more</Button>}
      {files.length > 0 && <h2>Files</h2>}
      <ul class="cards" aria-label="Files">
        {files.map((file) => (
          <FileCard key={file.id} file={file} />
        ))}
      </ul>
    </main>
  );
}

function GameCard({ stored }: { stored: StoredGame }) {
  const { header, plies, pieces } = stored.summary;
  const [variant, isLive] = [header.variant ?? "normal", stored.match && !stored.match.ending];
  const isUnnamed = header.names.join() === "White,Black";
  const title = isUnnamed ? header.event || (plies > 0 ? "Analysis" : "A position") : playersOf(header);
  const about = stored.match ? [`level ${stored.match.level}`] : [!isUnnamed && header.event, dateText(header.date)];
  const discard = async () => {
    await remove("games", stored.id);
    say(`${title} is deleted.`, { label: "Undo", run: () => write("games", stored) });
  };
  return (
    <li class="card">
      <button type="button" onClick={() => attempt(() => openGame(stored.id))}>
        <Diagram layout={usualStart(variant).layout} pieces={pieces} />
        <span class="lines">
          <strong>{title}</strong>
          <span class="faint">{[variantTitle(variant), ...about].filter(Boolean).join(" · ")}</span>
          <span class={isLive ? "interesting" : ""}>
            {[isLive ? "Still being played" : header.result, plies > 0 && counted(Math.ceil(plies / 2), "move")]
              .filter(Boolean)
              .join(" · ")}
          </span>
          <span class="faint">{timeText(stored.changed)}</span>
        </span>
      </button>
      <Button kind="quiet" icon={Trash2} label={`Delete ${title}`} onClick={() => attempt(discard)} />
    </li>
  );
}

function FileCard({ file }: { file: StoredFile }) {
  const open = async () => {
    await openGame(await firstOf(file.id), "analyse");
    chosenTab.value = "File";
  };
  const discard = async () => {
    const contents = await read("contents", file.id);
    await Promise.all([remove("files", file.id), remove("contents", file.id)]);
    const restore = () => contents && Promise.all([write("contents", contents), write("files", file)]);
    say(`${file.name} is deleted. The games that you changed are kept.`, { label: "Undo", run: restore });
  };
  return (
    <li class="card">
      <button type="button" onClick={() => attempt(open)}>
        <Icon of={FileText} />
        <span class="lines">
          <strong>{file.name}</strong>
          <span class="faint">{`${counted(file.count, "game")} · ${timeText(file.changed)}`}</span>
        </span>
      </button>
      <Button kind="quiet" icon={Trash2} label={`Delete ${file.name}`} onClick={() => attempt(discard)} />
    </li>
  );
}
