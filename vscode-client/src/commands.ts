/** Helpers for the commands that the extension registers. */

import * as vscode from "vscode";
import { getErrorButtons, getErrorMessage, UserError } from "./errors";
import { showNotification } from "./notifications";

/**
 * Registers `handler` for `commandId`, and shows any error that it throws as a warning. VS Code
 * would report that error in a modal dialog, as a bug in the extension.
 */
export function registerCommand<Args extends unknown[]>(
  commandId: string,
  handler: (...args: Args) => unknown,
): vscode.Disposable {
  return vscode.commands.registerCommand(commandId, async (...args: Args) => {
    try {
      await handler(...args);
    } catch (error) {
      showNotification("Warning", getErrorMessage(error), getErrorButtons(error));
    }
  });
}

/**
 * Returns the file that a command applies to: `clickedUri`, which a menu passes, or else the active
 * editor's URI. Throws a `UserError` if that is not a `file:` URI.
 */
export function getTargetFileUri(clickedUri?: vscode.Uri): vscode.Uri {
  const uri = clickedUri ?? vscode.window.activeTextEditor?.document.uri;
  if (uri?.scheme !== "file") {
    throw new UserError("This command needs a file on disk. Open or select a saved file first.");
  }
  return uri;
}
