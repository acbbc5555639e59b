// The report of `analyze --html`.

import "../view/theme.css";
import "../view/board.css";
import "../view/moves.css";
import "./report.css";
import { render } from "preact";
import type { ReportedGame } from "#bindings";
import { Report } from "./report.tsx";

const games = [...document.querySelectorAll("script.game")].map((data): ReportedGame => JSON.parse(data.textContent));
const nothing = <p class="empty">No game could be read.</p>;
render(games.length > 0 ? <Report games={games} /> : nothing, document.getElementById("app") as HTMLElement);
