// The dialogue that starts a game.

import { useSignal } from "@preact/signals";
import { Dices, Microscope, Swords } from "lucide";
import { GameRecord, type HouseRule, houseRules, variantNames, withHouseRule } from "#bindings";
import { Button, Icon } from "../../view/controls.tsx";
import { PieceIcon } from "../../view/piece.tsx";
import { inUsualOrder, SIDES, variantParts } from "../../view/wording.ts";
import { openGame } from "../model/address.ts";
import { readAll } from "../model/database.ts";
import { positionAtHand } from "../model/editor.ts";
import { begin, gameId, usualStart } from "../model/game.ts";
import { startMatch } from "../model/match.ts";
import { attempt } from "../model/messages.ts";
import { lastTerms, type Terms } from "../model/preferences.ts";
import { startsFromPosition } from "./commands.ts";
import { Choice, closeDialogue, Dialogue, Field } from "./forms.tsx";
import { useStored } from "./lists.ts";

const LEVELS = Array.from({ length: 10 }, (_, index) => ({ value: index + 1, label: String(index + 1) }));
const CLOCKS = ["None", "1+0", "3+2", "5+3", "10+5", "15+10", "30+20"];

/** The words for the values of house rules that do not explain themselves. */
const VALUES: Record<string, string> = {
  "last-move": "The last move",
  "first-king": "The first king",
  "no-move": "Having no move",
  forward: "Forward only",
  both: "Both ways",
  short: "One step",
  flying: "Any distance",

  free: "Any capture",
  most: "The most pieces",
};

export function NewGameDialogue() {
  const [atHand, isFromPosition] = [positionAtHand.value, useSignal(startsFromPosition.value)];
  const terms = useSignal(lastTerms.value);
  const change = (changes: Partial<Terms>) => (terms.value = { ...terms.value, ...changes });
  const { colour, level, clock, name } = terms.value;
  const variant = isFromPosition.value ? atHand.variant : terms.value.variant;
  const [parts, { layout }] = [variantParts(variant), usualStart(variant)];
  const fen = isFromPosition.value ? atHand.fen : undefined;
  const unfinished = useStored(() => readAll("games"))?.find(
    ({ id, match, summary }) => match && !match.ending && !summary.isBlank && id !== gameId.value,
  );
  const start = (action: () => unknown) => () => {
    action();
    lastTerms.value = terms.value;
    closeDialogue();
  };
  return (
    <Dialogue
      title="New game"
      submit={{ label: "Start the game", run: start(() => startMatch({ ...terms.value, variant }, fen)) }}
    >
      <div class="columns">
        <div>
          {!isFromPosition.value && (
            <Choice
              legend="Game"
              kind="grid"
              options={inUsualOrder(variantNames()).map((value) => ({ value, label: variantParts(value).title }))}
              value={parts.name}
              onChoose={(chosen) => attempt(() => change({ variant: chosen }))}
            />
          )}
          <p class="rules faint">{`${parts.title}, ${layout.columns}×${layout.rows}. ${parts.rules}`}</p>
          {!isFromPosition.value && (
            <HouseRules variant={variant} onChange={(changed) => change({ variant: changed })} />
          )}
        </div>
        <div>
          <Choice<Terms["colour"]>
            legend="Your colour"
            options={[
              ...SIDES.map((side) => ({
                value: side,
                label: side,
                picture: <PieceIcon piece={side[0].toLowerCase()} />,
              })),
              { value: "random", label: "Random", picture: <Icon of={Dices} /> },
            ]}
            value={colour}
            onChoose={(chosen) => change({ colour: chosen })}
          />
          <Choice
            legend="Level, from beginner to full strength"
            options={LEVELS}
            value={level}
            onChoose={(chosen) => change({ level: chosen })}
          />
          <Choice
            legend="Clock: minutes + seconds a move"
            options={CLOCKS.map((label) => ({ value: label, label }))}
            value={clock ? `${clock.minutes}+${clock.increment}` : "None"}
            onChoose={(label) => {
              const [minutes, increment] = label.split("+").map(Number);
              change({ clock: label === "None" ? undefined : { minutes, increment } });
            }}
          />
          <Field label="Your name">
            <input
              value={name}
              maxLength={60}
              autocomplete="nickname"
              onInput={({ currentTarget }) => change({ name: currentTarget.value })}
            />
          </Field>
          {atHand.fen && atHand.fen !== usualStart(atHand.variant).start.fen && (
            <label class="check">
              <input
                type="checkbox"
                checked={isFromPosition.value}
                onChange={() => (isFromPosition.value = !isFromPosition.value)}
              />
              Start from the position on the board
            </label>
          )}
          <div class="buttons">
            <Button
              icon={Microscope}
              onClick={() =>
                attempt(start(() => begin({ record: new GameRecord(variant, fen), isClosed: false }, "analyse")))
              }
            >
              Only analyse
            </Button>
            {unfinished && (
              <Button icon={Swords} onClick={() => attempt(() => openGame(unfinished.id).then(closeDialogue))}>
                Resume my last game
              </Button>
            )}
          </div>
        </div>
      </div>
    </Dialogue>
  );
}

function HouseRules({ variant, onChange }: { variant: string; onChange: (variant: string) => void }) {
  const changed = variantParts(variant).houseRules.length;
  const set = (name: string, field: HTMLInputElement | HTMLSelectElement) =>
    attempt(() => {
      const typed = field.value;
      // If the value is refused, the field shows what still holds.
      field.value = houseRules(variant).find((rule) => rule.name === name)?.value ?? "";
      onChange(withHouseRule(variant, name, typed));
    });
  const control = ({ name, value, choices }: HouseRule) =>
    choices.length === 0 ? (
      <input key={value} defaultValue={value} onChange={({ currentTarget }) => set(name, currentTarget)} />
    ) : (
      <select value={value} disabled={choices.length === 1} onChange={({ currentTarget }) => set(name, currentTarget)}>
        {choices.map((choice) => (
          <option key={choice} value={choice}>
            {VALUES[choice] ?? (/^\d/.test(choice) ? choice : `As in ${variantParts(choice).title}`)}
          </option>
        ))}
      </select>
    );
  return (
    <details>
      <summary>{changed > 0 ? `House rules: ${changed} changed` : "House rules"}</summary>
      <div class="house-rules">
        {houseRules(variant).map((rule) => (
          <Field key={rule.name} label={rule.help}>
            {control(rule)}
          </Field>
        ))}
      </div>
    </details>
  );
}
