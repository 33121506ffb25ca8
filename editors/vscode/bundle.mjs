// Bundles the extension into one file, and gathers the licences of the packages that went into it.

import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

const PACKAGE_FOLDER = /^.*node_modules\/(@[^/]+\/)?[^/]+/;

const { metafile } = await build({
  entryPoints: ["src/extension.ts"],
  outfile: "build/extension.js",
  bundle: true,
  minify: true,
  metafile: true,
  platform: "node",
  target: "node18",
  external: ["vscode"],
});

function notice(folder) {
  const licence = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
  const name = folder.split("node_modules/").at(-1);
  if (!licence) throw new Error(`${name} has no licence file`);
  return `==== ${name}\n\n${readFileSync(`${folder}/${licence}`, "utf8")}\n`;
}

const folders = Object.keys(metafile.inputs).flatMap(
  (file) => PACKAGE_FOLDER.exec(file)?.[0] ?? [],
);
writeFileSync("build/THIRD-PARTY-NOTICES.txt", [...new Set(folders)].sort().map(notice).join(""));
