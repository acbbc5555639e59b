// The frame of the page: the menu, the screen and the dialogue that is open.

import { Download, FolderOpen, type IconNode, Microscope, PencilRuler, Plus, Settings, Swords, Upload } from "lucide";
import { useLayoutEffect } from "preact/hooks";
import { Icon } from "../../view/controls.tsx";
import { PieceIcon } from "../../view/piece.tsx";
import { playersOf } from "../../view/wording.ts";
import { dialogue, header, type Screen, screen } from "../model/game.ts";
import { attempt } from "../model/messages.ts";
import { AnalysisScreen } from "./analysis.tsx";
import { goToScreen, openDialogue } from "./commands.ts";
import { DetailsDialogue } from "./details.tsx";
import { EditorScreen } from "./editor.tsx";
import { ExportDialogue, ImportDialogue } from "./exchange.tsx";
import { GamesScreen } from "./games.tsx";
import { NewGameDialogue } from "./new-game.tsx";
import { PlayScreen } from "./play.tsx";
import { SettingsDialogue } from "./settings.tsx";

const SCREENS = {
  play: { name: "Play", icon: Swords, Draw: PlayScreen },
  analyse: { name: "Analyse", icon: Microscope, Draw: AnalysisScreen },
  editor: { name: "Editor", icon: PencilRuler, Draw: EditorScreen },
  games: { name: "My games", icon: FolderOpen, Draw: GamesScreen },
};

const DIALOGUES = {
  new: NewGameDialogue,
  import: ImportDialogue,
  export: ExportDialogue,
  details: DetailsDialogue,
  settings: SettingsDialogue,
};

function MenuItem({
  name,
  icon,
  isCurrent,
  run,
}: {
  name: string;
  icon: IconNode;
  isCurrent?: boolean;
  run: () => void;
}) {
  return (
    <button type="button" aria-current={isCurrent ? "page" : undefined} onClick={() => attempt(run)}>
      <Icon of={icon} />
      {name}
    </button>
  );
}

export function App() {
  const [{ Draw, name }, Dialogue] = [SCREENS[screen.value], dialogue.value && DIALOGUES[dialogue.value]];
  const title = ["play", "analyse"].includes(screen.value) ? playersOf(header.value) : name;
  useLayoutEffect(() => {
    document.title = `${title} · damengine`;
  }, [title]);
  return (
    <>
      <nav class="menu" aria-label="Menu">
        <h1>
          <PieceIcon piece="W" />
          damengine
        </h1>
        {Object.entries(SCREENS).map(([id, { name, icon }]) => (
          <MenuItem
            key={id}
            name={name}
            icon={icon}
            isCurrent={id === screen.value}
            run={() => goToScreen(id as Screen)}
          />
        ))}
        <hr />
        <MenuItem name="New game" icon={Plus} run={() => openDialogue("new")} />
        <MenuItem name="Import" icon={Upload} run={() => openDialogue("import")} />
        <MenuItem name="Export" icon={Download} run={() => openDialogue("export")} />
        <MenuItem name="Settings" icon={Settings} run={() => openDialogue("settings")} />
      </nav>
      <Draw />
      {Dialogue && <Dialogue />}
    </>
  );
}
