// Bundles the page with its editor into page.js, under the licences of the packages that went in.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { build } from "esbuild";

const here = import.meta.dirname;
const { outputFiles, metafile } = await build({
  absWorkingDir: here,
  entryPoints: ["sandbox.mjs"],
  bundle: true,
  format: "esm",
  minify: true,
  metafile: true,
  write: false,
});
const packages = new Set(
  Object.keys(metafile.inputs).flatMap((it) => it.match(/^.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? []),
);
const notices = [...packages].map(
  (it) => `${it.split("node_modules/").pop()}\n\n${readFileSync(join(here, it, "LICENSE"))}`,
);
writeFileSync(join(here, "page.js"), `/*!\n${notices.join("\n")}*/\n${outputFiles[0].text}`);
