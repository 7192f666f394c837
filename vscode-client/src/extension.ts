/** The entry point: connects each feature to the language server. */

import * as vscode from "vscode";
import { registerContextDocuments } from "./context-documents";
import { ContextView } from "./context-view";
import { registerCopyExpansion } from "./copy-expansion";
import { ExpansionSources } from "./expansion-sources";
import { registerExpansionViews } from "./expansion-views";
import { registerFindPrompts } from "./find-prompts";
import { registerLinkDiagnosticsFilter } from "./link-diagnostics";
import { registerMentionInsertion } from "./mention-insertion";
import { registerPromptContextKey } from "./prompt-context-key";
import { registerRuleDocumentation } from "./rule-documentation";
import { Server } from "./server";
import { registerShowLocations } from "./server-notices";
import { registerSuggestionHandling } from "./suggestions";

let activeServer: Server | undefined;

/** Registers every feature in `context`, then starts the language server. */
export function activate(context: vscode.ExtensionContext): void {
  const server = new Server(context.extensionPath);
  const expansionSources = new ExpansionSources();
  const contextView = new ContextView(server);
  activeServer = server;
  context.subscriptions.push(
    server,
    expansionSources,
    contextView,
    vscode.commands.registerCommand("atpath.restart", () => server.restart()),
    vscode.commands.registerCommand("atpath.showLog", () => server.log.show()),
    registerExpansionViews(server, expansionSources),
    registerCopyExpansion(server, expansionSources),
    registerMentionInsertion(server),
    registerFindPrompts(server),
    registerContextDocuments(server, contextView),
    registerPromptContextKey(server),
    registerRuleDocumentation(server, context.extensionPath),
    registerLinkDiagnosticsFilter(server),
    registerShowLocations(),
    registerSuggestionHandling(server),
  );
  void server.restart();
}

/** Stops the language server. VS Code waits for the returned promise. */
export function deactivate(): Promise<void> | undefined {
  return activeServer?.stop();
}
