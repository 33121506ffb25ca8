// Starts `pickleproof server`, and starts it again when the choice of program may have changed.

import * as vscode from "vscode";
import { LanguageClient } from "vscode-languageclient/node";
import { findProgram, type Surroundings, selectedEnvironment } from "./find";

const NAME = "pickleproof";
const SCHEMES = ["file", "untitled", "vscode-notebook-cell"];

const REMEDIES = new Map<string, [string, ...string[]]>([
  ["Open Settings", ["workbench.action.openSettings", `${NAME}.path`]],
  ["Show Log", [`${NAME}.showLog`]],
  ["Try Again", [`${NAME}.restart`]],
]);

/** What we use of the Python extension's API. */
interface PythonEnvironments {
  getActiveEnvironmentPath(folder?: vscode.Uri): { path: string };
  onDidChangeActiveEnvironmentPath: vscode.Event<unknown>;
}

class Session {
  readonly log = vscode.window.createOutputChannel(NAME);
  python?: PythonEnvironments;
  private client?: LanguageClient;
  // Starts and stops take turns, or two servers could come to run at once.
  private turn = Promise.resolve();

  restart(): Promise<void> {
    this.turn = this.stop()
      .then(() => this.start())
      .catch((error) => this.complain(`The pickleproof server did not start: ${error}`));
    return this.turn;
  }

  stop(): Promise<void> {
    this.turn = this.turn
      .then(() => (this.client?.needsStop() ? this.client.dispose() : undefined))
      .catch((error) => this.log.appendLine(`The server did not stop in good order: ${error}`));
    return this.turn;
  }

  private surroundings(): Surroundings {
    const folders = (vscode.workspace.workspaceFolders ?? []).map((folder) => folder.uri);
    return {
      setting: vscode.workspace.getConfiguration(NAME).get("path", "").trim(),
      folders: folders.map((folder) => folder.fsPath),
      python: this.python?.getActiveEnvironmentPath(folders[0]).path,
      isTrusted: vscode.workspace.isTrusted,
      variables: process.env,
    };
  }

  private async start(): Promise<void> {
    const around = this.surroundings();
    const search = findProgram(around);
    if ("failure" in search) {
      for (const file of search.tried) this.log.appendLine(`Not a program: ${file}`);
      this.complain(search.failure);
      return;
    }
    const args = ["server", ...vscode.workspace.getConfiguration(NAME).get("arguments", [])];
    // Where the project pins no PyTorch, the server takes the version from this environment.
    const env = {
      ...process.env,
      VIRTUAL_ENV: selectedEnvironment(around) ?? process.env.VIRTUAL_ENV,
    };
    this.log.appendLine(`Starting ${search.program} ${args.join(" ")}`);
    this.client = new LanguageClient(
      NAME,
      NAME,
      { command: search.program, args, options: { env } },
      {
        documentSelector: SCHEMES.map((scheme) => ({ scheme, language: "python" })),
        outputChannel: this.log,
      },
    );
    await this.client.start();
  }

  private complain(message: string): void {
    this.log.appendLine(message);
    vscode.window.showErrorMessage(message, ...REMEDIES.keys()).then((choice) => {
      const command = REMEDIES.get(choice ?? "");
      if (command) vscode.commands.executeCommand(...command);
    });
  }
}

async function pythonEnvironments(log: vscode.OutputChannel) {
  try {
    const extension = vscode.extensions.getExtension<{ environments?: PythonEnvironments }>(
      "ms-python.python",
    );
    return (await extension?.activate())?.environments;
  } catch (error) {
    log.appendLine(`The Python extension did not say which environment is selected: ${error}`);
    return undefined;
  }
}

let session: Session | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const own = new Session();
  session = own;
  const restart = () => own.restart();
  own.python = await pythonEnvironments(own.log);
  own.python?.onDidChangeActiveEnvironmentPath(restart, undefined, context.subscriptions);
  context.subscriptions.push(
    own.log,
    vscode.commands.registerCommand(`${NAME}.restart`, restart),
    vscode.commands.registerCommand(`${NAME}.showLog`, () => own.log.show()),
    vscode.workspace.onDidGrantWorkspaceTrust(restart),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (["path", "arguments"].some((key) => change.affectsConfiguration(`${NAME}.${key}`))) {
        restart();
      }
    }),
  );
  await restart();
}

export function deactivate(): Promise<void> | undefined {
  return session?.stop();
}
