/** Expand Prompt: a read-only document beside the prompt, with the text that the model receives. */

import * as vscode from "vscode";
import { registerCommand } from "./commands";
import { getErrorMessage } from "./errors";
import { fetchExpansion } from "./expansion";
import { EXPANSION_SCHEME, type ExpansionSources } from "./expansion-sources";
import { RefreshScheduler } from "./refresh-scheduler";
import type { Server } from "./server";

/** Registers the command and its views, which refresh on each change in `server` or `sources`. */
export function registerExpansionViews(
  server: Server,
  sources: ExpansionSources,
): vscode.Disposable {
  const scheduler = new RefreshScheduler(EXPANSION_SCHEME);

  async function showExpansion(argument?: vscode.Uri | string): Promise<void> {
    const viewUri = sources.addSource(sources.getCommandSource(argument));
    await vscode.window.showTextDocument(viewUri, {
      viewColumn: vscode.ViewColumn.Beside,
      preserveFocus: true,
    });
  }

  async function fetchViewText(viewUri: vscode.Uri): Promise<string> {
    const source = sources.getViewSource(viewUri);
    try {
      const expansion = await fetchExpansion(server, source);
      return expansion.prompt;
    } catch (error) {
      return `Cannot expand this prompt. ${getErrorMessage(error)}\n`;
    }
  }

  return vscode.Disposable.from(
    scheduler,
    registerCommand("atpath.showExpansion", showExpansion),
    vscode.workspace.registerTextDocumentContentProvider(EXPANSION_SCHEME, {
      onDidChange: scheduler.onDidChange,
      provideTextDocumentContent: (viewUri) => scheduler.runProvider(() => fetchViewText(viewUri)),
    }),
    server.onDidChange(() => scheduler.scheduleRefresh()),
    sources.onDidChange(() => scheduler.scheduleRefresh()),
  );
}
