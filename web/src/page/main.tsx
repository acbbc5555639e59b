// The page: playing against the engine, analysing, and the games that the browser keeps.

import "../view/theme.css";
import "../view/board.css";
import "../view/moves.css";
import "./styles/layout.css";
import "./styles/panels.css";
import "./styles/dialogues.css";
import { effect } from "@preact/signals";
import { render } from "preact";
import initialise from "#bindings";
import { loadModule } from "../worker/wasm.ts";
import { followAddress } from "./model/address.ts";
import { runAnalysis } from "./model/analysis.ts";
import { hasUnwritten } from "./model/database.ts";
import { bringEarlierGames } from "./model/earlier.ts";
import { closeDraftWithTheEditor } from "./model/editor.ts";
import { limitUndo } from "./model/edits.ts";
import { handOver, retryEngine } from "./model/engine.ts";
import { dropSelectionWithItsPosition } from "./model/entering.ts";
import { keepView, visit } from "./model/game.ts";
import { runMatches } from "./model/match.ts";
import { passingMessage } from "./model/messages.ts";
import { stopPracticeWithItsGame } from "./model/practice.ts";
import { theme } from "./model/preferences.ts";
import { stopReviewWithItsGame } from "./model/review.ts";
import { watch } from "./model/watch.ts";
import { App } from "./ui/app.tsx";
import { watchDrops, watchKeys } from "./ui/keys.ts";

const root = document.getElementById("app") as HTMLElement;

async function start(): Promise<void> {
  const module = await loadModule();
  await initialise({ module_or_path: module });
  handOver(module);
  const problem = await bringEarlierGames();
  await followAddress();
  if (problem) passingMessage.value = { text: problem, kind: "error" };
  keepView();
  limitUndo();
  closeDraftWithTheEditor();
  // Another game may need other files, and a connection that is back may bring the missing ones.
  watch([visit], retryEngine);
  addEventListener("online", retryEngine);
  dropSelectionWithItsPosition();
  stopReviewWithItsGame();
  stopPracticeWithItsGame();
  runMatches();
  runAnalysis();
  watchKeys();
  watchDrops();

  addEventListener("beforeunload", (event) => hasUnwritten.value && event.preventDefault());
  root.replaceChildren();
  render(<App />, root);
}

effect(() => {
  document.documentElement.style.colorScheme = theme.value === "system" ? "" : theme.value;
});

start().catch((error) => {
  const advice =
    location.protocol === "file:" ? "It has to come from a web server." : "Check your connection, and reload it.";
  root.replaceChildren();
  render(
    <p class="loading error" role="alert">
      The page could not start: {error.message}. {advice}
    </p>,
    root,
  );
});
