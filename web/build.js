// Bundles the scripts and styles. `page FOLDER` makes those of the page and its worker, and
// `report FOLDER` those of the report.

import { readFileSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const BUNDLES = {
  page: [
    { format: "esm", entryPoints: { page: "src/page/main.tsx" } },
    // Sites start the worker with a plain `new Worker("damengine.js")`, so it cannot be a module.
    { format: "iife", entryPoints: { damengine: "src/worker/main.ts" } },
  ],
  report: [{ format: "esm", entryPoints: { report: "src/report/main.tsx" } }],
};

/** The licences of the packages among `inputs`, which ask to go with every copy. */
function licences(inputs) {
  const used = Object.keys(inputs).filter((path) => inputs[path].bytesInOutput > 0);
  const folders = new Set(used.flatMap((path) => path.match(/^node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? []));
  const read = (folder) => readFileSync(new URL(`${folder}/LICENSE`, import.meta.url), "utf8").trim();
  return [...folders].sort().map((folder) => `\n\n${folder.replace("node_modules/", "Includes ")}:\n${read(folder)}`);
}

const [name, folder] = process.argv.slice(2);
for (const bundle of BUNDLES[name]) {
  const { outputFiles, metafile } = await build({
    ...bundle,
    absWorkingDir: fileURLToPath(new URL(".", import.meta.url)),
    outdir: resolve(folder),
    bundle: true,
    minify: true,
    target: ["es2023", "chrome123", "firefox128", "safari17.5"],
    charset: "utf8",
    legalComments: "none",
    metafile: true,
    write: false,
    // wasm-bindgen lists a module once for each function that is imported from it, which does no harm.
    logOverride: { "duplicate-object-key": "silent" },
  });
  for (const { path, text } of outputFiles) {
    const [, { inputs }] = Object.entries(metafile.outputs).find(([output]) => path.endsWith(output.split("/").at(-1)));
    writeFileSync(
      path,
      `/* damengine, under the MIT licence. Built from web/src.${licences(inputs).join("")} */\n${text}`,
    );
  }
}
