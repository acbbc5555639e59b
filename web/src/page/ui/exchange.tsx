// The dialogues that bring games in and take them out.

import { useSignal } from "@preact/signals";
import { Download, FolderOpen } from "lucide";
import { useRef } from "preact/hooks";
import { isFenList } from "#bindings";
import { Button, CopyField } from "../../view/controls.tsx";
import { playersOf, variantTitle } from "../../view/wording.ts";
import { linkTo } from "../model/address.ts";
import { editedFile, saveAs, source } from "../model/files.ts";
import { entry, header, saved, tree } from "../model/game.ts";
import { attempt } from "../model/messages.ts";
import { importAndShow } from "./commands.ts";
import { Dialogue, Field, VariantSelect } from "./forms.tsx";

export function ImportDialogue() {
  const [text, variant, isReading] = [useSignal(""), useSignal(""), useSignal(false)];
  const picker = useRef<HTMLInputElement>(null);
  const load = async (input: File | string) => {
    isReading.value = true;
    try {
      // A large file holds the page up for some seconds, so let it first say that it is reading.
      await new Promise((resolve) => setTimeout(resolve, 30));
      await importAndShow(input, variant.value || undefined);
    } finally {
      isReading.value = false;
    }
  };
  const unset = isFenList(text.value) ? `As on the board: ${variantTitle(tree.value.variant)}` : "As the text says";
  const label = isReading.value ? "Reading…" : "Open the text";
  return (
    <Dialogue
      title="Import"
      submit={{ label, disabled: !text.value.trim() || isReading.value, run: () => load(text.value) }}
    >
      <Field label="A game in PDN, some moves, or a FEN">
        <textarea
          rows={7}
          spellcheck={false}
          placeholder="1. 32-28 19-23 2. 28x19 14x23"
          value={text}
          onInput={({ currentTarget }) => attempt(() => (text.value = currentTarget.value))}
          onKeyDown={({ key, ctrlKey, metaKey, currentTarget }) =>
            key === "Enter" && (ctrlKey || metaKey) && currentTarget.form?.requestSubmit()
          }
        />
      </Field>
      <Field label="Game">
        <VariantSelect
          value={variant.value}
          unset={unset}
          onChoose={(chosen) => attempt(() => (variant.value = chosen))}
        />
      </Field>
      <div class="buttons">
        <Button icon={FolderOpen} disabled={isReading.value} onClick={() => picker.current?.click()}>
          Open a file
        </Button>
        <p class="faint">You can also drop a file on the page, or paste onto it.</p>
      </div>
      <input
        type="file"
        hidden
        ref={picker}
        onChange={({ currentTarget }) => {
          const file = currentTarget.files?.[0];
          if (file) attempt(() => load(file));
          currentTarget.value = "";
        }}
      />
    </Dialogue>
  );
}

export function ExportDialogue() {
  const [{ pdn }, { fen }, file] = [saved.value, entry.value.step, source.value];
  const name = [playersOf(header.value).replace("–", "-"), header.value.date]
    .join(" ")
    .replace(/[\\/:*?"<>|]/g, "")
    .replace(/[\s.]+$/, "");
  return (
    <Dialogue title="Export">
      <CopyField label="PDN" rows={8} text={pdn.trim()}>
        <Button icon={Download} label="Save PDN" onClick={() => saveAs(`${name}.pdn`, pdn)}>
          Save
        </Button>
      </CopyField>
      <CopyField label="FEN" text={fen}>
        <Button icon={Download} label="Save FEN" onClick={() => saveAs("position.fen", `${fen}\n`)} />
      </CopyField>
      <CopyField label="Link to this position" text={linkTo(tree.value.variant, fen)} />
      {file && file.games.length > 1 && (
        <Button
          icon={Download}
          onClick={() => attempt(async () => saveAs(`${file.name.replace(/\.\w+$/, "")}.pdn`, await editedFile(file)))}
        >
          Save the whole file, with your changes
        </Button>
      )}
    </Dialogue>
  );
}
