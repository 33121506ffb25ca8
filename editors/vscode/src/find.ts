// Finds the pickleproof program. Nothing here depends on VS Code, so that it can be tested alone.

import * as fs from "node:fs";
import { posix, win32 } from "node:path";

const PROGRAM = "pickleproof";
const PROGRAM_FOLDERS = ["bin", "Scripts"];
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
  /** By default, whether this machine is. */
  isWindows?: boolean;
}

function pathsOf({ isWindows = process.platform === "win32" }: Surroundings) {
  return isWindows ? win32 : posix;
}

/** Windows lets a user leave `.exe` out. */
function executable(file: string, around: Surroundings): string {
  return pathsOf(around) === win32 && !/\.exe$/i.test(file) ? `${file}.exe` : file;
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
export function selectedEnvironment(around: Surroundings): string | undefined {
  const { python, isTrusted } = around;
  const path = pathsOf(around);
  if (!python || !isTrusted || !path.isAbsolute(python)) return undefined;
  const parent = path.dirname(python);
  if (PROGRAM_FOLDERS.includes(path.basename(parent))) return path.dirname(parent);
  // On Windows, conda keeps the interpreter at the top.
  return /\.exe$/i.test(python) ? parent : python;
}

function inEnvironments(around: Surroundings): string[] {
  const path = pathsOf(around);
  const programs = path === win32 ? "Scripts" : "bin";
  const local = around.folders.flatMap((folder) =>
    LOCAL_ENVIRONMENTS.map((name) => path.join(folder, name)),
  );
  return [
    selectedEnvironment(around),
    ...(around.isTrusted ? local : []),
    ...SHELL_ENVIRONMENTS.map((name) => around.variables[name]),
  ].flatMap((prefix) => (prefix ? path.join(prefix, programs, PROGRAM) : []));
}

function onPath(name: string, around: Surroundings): string[] {
  const path = pathsOf(around);
  const list = around.variables.PATH ?? around.variables.Path ?? "";
  return list.split(path.delimiter).map((folder) => path.join(folder, name));
}

/** As in a shell, a bare name is sought on the PATH. A relative path starts at each folder. */
function fromSetting(around: Surroundings): string[] {
  const { setting, folders, variables } = around;
  const path = pathsOf(around);
  const slashed = setting.replaceAll(path.sep, "/");
  const home = variables.HOME ?? variables.USERPROFILE ?? "";
  if (!slashed.includes("/")) return onPath(setting, around);
  if (path.isAbsolute(setting)) return [setting];
  if (slashed.startsWith("~/")) return [path.join(home, setting.slice(1))];
  const relative = setting.replace("${workspaceFolder}", ".");
  return around.isTrusted ? folders.map((folder) => path.resolve(folder, relative)) : [];
}

/** A setting that is wrong is an error: another copy, found instead, would hide the mistake. */
export function findProgram(around: Surroundings): Search {
  const candidates = around.setting
    ? fromSetting(around)
    : [...inEnvironments(around), ...onPath(PROGRAM, around)];
  // A relative entry of the PATH would lead into whatever folder is open.
  const absolute = candidates.filter((file) => pathsOf(around).isAbsolute(file));
  const tried = [...new Set(absolute.map((file) => executable(file, around)))];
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
