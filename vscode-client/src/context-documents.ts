/** Open an Agent's Context: a read-only document with all the project text that an agent loads. */

import * as vscode from "vscode";
import { registerCommand } from "./commands";
import type { ContextRow, ContextView } from "./context-view";
import { getErrorMessage, UserError } from "./errors";
import type { Server } from "./server";

const CONTEXT_SCHEME = "atpath-context";

/** Registers the command and its documents, which `server` fills for the active file of `view`. */
export function registerContextDocuments(server: Server, view: ContextView): vscode.Disposable {
  const changeEmitter = new vscode.EventEmitter<vscode.Uri>();

  function refreshOpenDocuments(): void {
    for (const { uri } of vscode.workspace.textDocuments) {
      if (uri.scheme === CONTEXT_SCHEME) changeEmitter.fire(uri);
    }
  }

  return vscode.Disposable.from(
    changeEmitter,
    server.onDidChange(refreshOpenDocuments),
    registerCommand("atpath.showContext", (clickedRow?: ContextRow) =>
      showContext(view, clickedRow),
    ),
    vscode.workspace.registerTextDocumentContentProvider(CONTEXT_SCHEME, {
      onDidChange: changeEmitter.event,
      provideTextDocumentContent: (uri) => fetchContextText(server, uri),
    }),
  );
}

async function showContext(view: ContextView, clickedRow?: ContextRow): Promise<void> {
  const agentRow = clickedRow?.folder ? clickedRow : await pickAgentRow(view);
  if (!agentRow) return;
  const options = { agent: agentRow.key, reads: view.activeFileUri, expand: true };
  const uri = vscode.Uri.from({
    scheme: CONTEXT_SCHEME,
    path: `/${agentRow.label} (context).md`,
    query: JSON.stringify([agentRow.folder, options]),
  });
  await vscode.window.showTextDocument(uri);
}

/** Returns the only agent's row, or the row that the user picks, or undefined if they cancel. */
async function pickAgentRow(view: ContextView): Promise<ContextRow | undefined> {
  const agentRows = await view.fetchAgentRows();
  if (!agentRows.length) {
    throw new UserError(
      "No agent is detected in this project. Add an instruction file, such as AGENTS.md.",
    );
  }
  if (agentRows.length === 1) return agentRows[0];
  return vscode.window.showQuickPick(agentRows, {
    placeHolder: "Select an agent to open its context",
  });
}

/** Returns the text for `documentUri`, whose query holds the arguments of `atpath.context`. */
async function fetchContextText(server: Server, documentUri: vscode.Uri): Promise<string> {
  const args: unknown[] = JSON.parse(documentUri.query);
  try {
    const contexts = await server.executeCommand<{ text: string }[]>("atpath.context", ...args);
    return contexts[0]?.text || "This agent loads no files from this project.\n";
  } catch (error) {
    return `${getErrorMessage(error)}\n`;
  }
}
