/** Maintains the context key `atpath.prompts`, which shows Expand Prompt in the title bar. */

import * as vscode from "vscode";
import type { Server } from "./server";

/** Keeps the key set to the paths of the open documents that `server` treats as prompts. */
export function registerPromptContextKey(server: Server): vscode.Disposable {
  return server.onDidChange(async () => {
    const promptUris = await server.executeCommand<string[]>("atpath.openPrompts").catch(() => []);
    // `resourcePath` in a `when` clause can have either form.
    const promptPaths = promptUris
      .map((uri) => vscode.Uri.parse(uri))
      .flatMap((uri) => [uri.path, uri.fsPath]);
    await vscode.commands.executeCommand("setContext", "atpath.prompts", promptPaths);
  });
}
