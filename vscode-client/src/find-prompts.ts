/** Find Prompts That Mention This File. */

import * as vscode from "vscode";
import type { Location } from "vscode-languageclient";
import { getTargetFileUri, registerCommand } from "./commands";
import { escapeIcons, showNotification } from "./notifications";
import { toEditorRange } from "./ranges";
import type { Server } from "./server";

interface MentionItem extends vscode.QuickPickItem {
  uri: vscode.Uri;
  range: vscode.Range;
}

/** Registers the command, which lists the mentions that `server` finds and opens the chosen one. */
export function registerFindPrompts(server: Server): vscode.Disposable {
  return registerCommand("atpath.findPrompts", async (clickedUri?: vscode.Uri) => {
    const fileUri = getTargetFileUri(clickedUri);
    const locations = await server.executeCommand<Location[]>(
      "atpath.references",
      fileUri.toString(),
    );
    const relativePath = vscode.workspace.asRelativePath(fileUri);
    if (!locations.length) {
      showNotification("Information", `No prompt mentions ${relativePath}.`);
      return;
    }
    const item = await vscode.window.showQuickPick(locations.map(createMentionItem), {
      title: `Prompts that mention ${relativePath}`,
      matchOnDescription: true,
    });
    if (item) await vscode.window.showTextDocument(item.uri, { selection: item.range });
  });
}

function createMentionItem(location: Location): MentionItem {
  const uri = vscode.Uri.parse(location.uri);
  const range = toEditorRange(location.range);
  const label = escapeIcons(vscode.workspace.asRelativePath(uri));
  return { label, description: `line ${range.start.line + 1}`, uri, range };
}
