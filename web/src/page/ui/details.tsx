// The facts about the game on the board, and the dialogue that changes them.

import { Pencil } from "lucide";
import { useRef } from "preact/hooks";
import { Button } from "../../view/controls.tsx";
import { dateText, nameOf, playersOf, resultText, SIDES, variantParts, variantTitle } from "../../view/wording.ts";
import { setTags } from "../model/edits.ts";
import { header, tree } from "../model/game.ts";
import { match } from "../model/match.ts";
import { openDialogue } from "./commands.ts";
import { closeDialogue, Dialogue, Field } from "./forms.tsx";

/** A brief one leaves the rules out. */
export function GameFacts({ isBrief }: { isBrief?: boolean }) {
  const [{ event, site, date }, { variant }, clock] = [header.value, tree.value, match.value?.clock];
  const { rules, houseRules } = variantParts(variant);
  const facts = [event, site, dateText(date), clock && `${clock.minutes}+${clock.increment}`].filter(Boolean);
  return (
    <section class="facts" aria-label="About the game">
      <header>
        <h2>{playersOf(header.value)}</h2>
        <Button
          kind="quiet"
          icon={Pencil}
          label="Edit the names and the date"
          onClick={() => openDialogue("details")}
        />
      </header>
      <p>
        {[variantTitle(variant), isBrief ? header.value.result : resultText(header.value)].filter(Boolean).join(" · ")}
      </p>
      {facts.length > 0 && <p class="faint">{facts.join(" · ")}</p>}
      {!isBrief && (
        <p class="rules faint">
          {houseRules.length > 0
            ? "With house rules, the engine may play less well."
            : `${rules} Capturing is compulsory.`}
        </p>
      )}
    </section>
  );
}

export function DetailsDialogue() {
  const { event, site, date } = header.value;
  const names = SIDES.map((side) => [side, nameOf(header.value, side) === side ? "" : nameOf(header.value, side)]);
  const tags: Record<string, string> = { ...Object.fromEntries(names), Event: event, Site: site, Date: date };
  const changed = useRef<Record<string, string>>({}).current;
  const save = () => {
    closeDialogue();
    setTags(changed);
  };
  return (
    <Dialogue title="Names and date" submit={{ label: "Save", run: save }}>
      {Object.entries(tags).map(([name, value]) => (
        <Field key={name} label={name}>
          <input
            defaultValue={value}
            maxLength={200}
            placeholder={name === "Date" ? "YYYY.MM.DD" : undefined}
            onInput={({ currentTarget }) => (changed[name] = currentTarget.value.trim())}
          />
        </Field>
      ))}
    </Dialogue>
  );
}
