// The search for the program, in a scratch folder that has a copy of it in every place.

import assert from "node:assert/strict";
import * as fs from "node:fs";
import * as os from "node:os";
import * as path from "node:path";
import { type TestContext, test } from "node:test";
import { findProgram, type Surroundings, selectedEnvironment } from "../src/find";

const PLACES = [
  "selected/bin",
  "one/.venv/bin",
  "one/venv/bin",
  "two/.venv/bin",
  "virtual/bin",
  "conda/bin",
  "tools",
];

function machine(context: TestContext) {
  const root = fs.mkdtempSync(path.join(os.tmpdir(), "pickleproof-"));
  context.after(() => fs.rmSync(root, { recursive: true }));
  const at = (name: string) => path.join(root, name);
  for (const place of PLACES) {
    fs.mkdirSync(at(place), { recursive: true });
    fs.writeFileSync(at(`${place}/pickleproof`), "", { mode: 0o755 });
  }
  const around: Surroundings = {
    setting: "",
    folders: [at("one"), at("two")],
    python: at("selected/bin/python"),
    isTrusted: true,
    variables: {
      HOME: root,
      PATH: `${at("empty")}:${at("tools")}`,
      VIRTUAL_ENV: at("virtual"),
      CONDA_PREFIX: at("conda"),
    },
  };
  /** The place of the program that is found, or else what the user is told. */
  const found = (changes: Partial<Surroundings> = {}) => {
    const search = findProgram({ ...around, ...changes });
    return "failure" in search ? search.failure : path.relative(root, path.dirname(search.program));
  };
  return { at, around, found };
}

test("the places are tried in order, and then the user is told", (context) => {
  const { at, found } = machine(context);
  for (const place of PLACES) {
    assert.equal(found(), place);
    fs.rmSync(at(`${place}/pickleproof`));
  }
  assert.match(found(), /not found .* PATH.* set pickleproof\.path\.$/);
});

test("the setting comes first, however it is spelt", (context) => {
  const { at, found } = machine(context);
  assert.equal(found({ setting: at("conda/bin/pickleproof") }), "conda/bin");
  assert.equal(found({ setting: "~/conda/bin/pickleproof" }), "conda/bin");
  assert.equal(found({ setting: "${workspaceFolder}/venv/bin/pickleproof" }), "one/venv/bin");
  assert.equal(found({ setting: "venv/bin/pickleproof" }), "one/venv/bin");
  assert.equal(found({ setting: "pickleproof" }), "tools");
});

test("a wrong setting is named, and no other copy is used", (context) => {
  assert.match(machine(context).found({ setting: "./none" }), /names "\.\/none", which is not/);
});

test("a folder, or a file that cannot be run, is passed over", (context) => {
  const { at, found } = machine(context);
  fs.chmodSync(at("selected/bin/pickleproof"), 0o644);
  fs.rmSync(at("one/.venv/bin/pickleproof"));
  fs.mkdirSync(at("one/.venv/bin/pickleproof"));
  assert.equal(found(), "one/venv/bin");
});

test("an untrusted workspace supplies no program", (context) => {
  const { at, found } = machine(context);
  assert.equal(found({ isTrusted: false }), "virtual/bin");
  assert.match(found({ isTrusted: false, setting: "venv/bin/pickleproof" }), /until you trust it/);
  const PATH = path.relative(".", at("tools"));
  assert.match(found({ isTrusted: false, variables: { PATH } }), /not found/);
});

test("the selection may be an interpreter or its environment", (context) => {
  const { at, around } = machine(context);
  assert.equal(selectedEnvironment(around), at("selected"));
  assert.equal(selectedEnvironment({ ...around, python: at("selected") }), at("selected"));
  assert.equal(selectedEnvironment({ ...around, python: "python" }), undefined);
});

test("on Windows, programs lie in Scripts and end in .exe", () => {
  const around: Surroundings = {
    setting: "",
    folders: ["q:\\work"],
    python: "Q:\\conda\\python.exe",
    isTrusted: true,
    variables: { USERPROFILE: "Q:\\me", Path: "Q:\\tools;.", VIRTUAL_ENV: "Q:\\active" },
    isWindows: true,
  };
  const tried = (setting: string) => {
    const search = findProgram({ ...around, setting });
    return "tried" in search ? search.tried : [];
  };
  assert.deepEqual(tried(""), [
    "Q:\\conda\\Scripts\\pickleproof.exe",
    "q:\\work\\.venv\\Scripts\\pickleproof.exe",
    "q:\\work\\venv\\Scripts\\pickleproof.exe",
    "Q:\\active\\Scripts\\pickleproof.exe",
    "Q:\\tools\\pickleproof.exe",
  ]);
  assert.deepEqual(tried("~\\bin\\pickleproof"), ["Q:\\me\\bin\\pickleproof.exe"]);
  assert.deepEqual(tried("build\\pickleproof.EXE"), ["q:\\work\\build\\pickleproof.EXE"]);
  assert.equal(selectedEnvironment({ ...around, python: "Q:\\v\\Scripts\\python.exe" }), "Q:\\v");
});
