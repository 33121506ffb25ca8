// Finds the pickleproof program. Nothing here depends on VS Code, so that it can be tested alone.

import * as fs from "node:fs";
import * as path from "node:path";

const PROGRAM = "pickleproof";
const LOCAL_ENVIRONMENTS = [".venv", "venv"];
const SHELL_ENVIRONMENTS = ["VIRTUAL_ENV", "CONDA_PREFIX"];

export interface Surroundings {
  /** The value of `pickleproof.path`. */
  setting: string;
  folders: string[];
  /** What the Python extension has selected: an interpreter, or the folder of an environment. */
  python?: string;
  /** A workspace that is not trusted must not choose the program that is run. */
  isTrusted: boolean;
  variables: Record<string, string | undefined>;
}

export type Search = { program: string } | { failure: string; tried: string[] };

function isProgram(file: string): boolean {
  try {
    fs.accessSync(file, fs.constants.X_OK);
    return fs.statSync(file).isFile();
  } catch {
    return false;
  }
}

/** The folder of the environment that the Python extension has selected. */
export function selectedEnvironment({ python, isTrusted }: Surroundings): string | undefined {
  if (!python || !isTrusted || !path.isAbsolute(python)) return undefined;
  const parent = path.dirname(python);
  return path.basename(parent) === "bin" ? path.dirname(parent) : python;
}

function inEnvironments(around: Surroundings): string[] {
  const local = around.folders.flatMap((folder) =>
    LOCAL_ENVIRONMENTS.map((name) => path.join(folder, name)),
  );
  return [
    selectedEnvironment(around),
    ...(around.isTrusted ? local : []),
    ...SHELL_ENVIRONMENTS.map((name) => around.variables[name]),
  ].flatMap((prefix) => (prefix ? path.join(prefix, "bin", PROGRAM) : []));
}

function onPath(name: string, { variables }: Surroundings): string[] {
  return (variables.PATH ?? "").split(path.delimiter).map((folder) => path.join(folder, name));
}

/** As in a shell, a bare name is sought on the PATH. A relative path starts at each folder. */
function fromSetting(around: Surroundings): string[] {
  const { setting, folders, variables } = around;
  if (!setting.includes("/")) return onPath(setting, around);
  if (path.isAbsolute(setting)) return [setting];
  if (setting.startsWith("~/")) return [path.join(variables.HOME ?? "", setting.slice(1))];
  const relative = setting.replace("${workspaceFolder}", ".");
  return around.isTrusted ? folders.map((folder) => path.resolve(folder, relative)) : [];
}

/** A setting that is wrong is an error: another copy, found instead, would hide the mistake. */
export function findProgram(around: Surroundings): Search {
  const candidates = around.setting
    ? fromSetting(around)
    : [...inEnvironments(around), ...onPath(PROGRAM, around)];
  // A relative entry of the PATH would lead into whatever folder is open.
  const tried = [...new Set(candidates.filter((file) => path.isAbsolute(file)))];
  const program = tried.find(isProgram);
  return program ? { program } : { failure: explain(around), tried };
}

function explain({ setting, isTrusted }: Surroundings): string {
  const distrust = isTrusted ? "" : " Programs in this workspace are not used until you trust it.";
  if (setting) {
    return `The setting pickleproof.path names "${setting}", which is not a program.${distrust}`;
  }
  return (
    "The pickleproof program was not found in the workspace's Python environment or on the PATH, " +
    `so nothing is checked. Install it there, or set pickleproof.path.${distrust}`
  );
}
