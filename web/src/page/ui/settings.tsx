// The dialogue with the theme and the keys.

import { Monitor, Moon, Sun } from "lucide";
import { Icon } from "../../view/controls.tsx";
import { theme } from "../model/preferences.ts";
import { Choice, Dialogue } from "./forms.tsx";
import { SHORTCUTS } from "./keys.ts";

const KEYS = [
  ["← →", "Step through the game"],
  ["Home End", "Go to its start or its end"],
  ["↑ ↓", "Switch between variations"],
  ["Esc", "Leave a variation or a field"],
  ...SHORTCUTS.map(({ key, shown, meaning }) => [shown ?? key[0].toUpperCase() + key.slice(1), meaning]),
];

export function SettingsDialogue() {
  return (
    <Dialogue title="Settings">
      <Choice<typeof theme.value>
        legend="Theme"
        options={[
          { value: "system", label: "System", picture: <Icon of={Monitor} /> },
          { value: "light", label: "Light", picture: <Icon of={Sun} /> },
          { value: "dark", label: "Dark", picture: <Icon of={Moon} /> },
        ]}
        value={theme.value}
        onChoose={(chosen) => (theme.value = chosen)}
      />
      <h3>Keys</h3>
      <dl class="keys">
        {KEYS.map(([keys, meaning]) => (
          <div key={meaning}>
            <dt>
              {keys.split(" ").map((key) => (
                <kbd key={key}>{key}</kbd>
              ))}
            </dt>
            <dd>{meaning}</dd>
          </div>
        ))}
      </dl>
    </Dialogue>
  );
}
