/** Shows a rule's documentation, from the copy of docs/rules.md that the extension bundles. */

import { readFile } from "node:fs/promises";
import { join, posix } from "node:path";
import * as vscode from "vscode";
import { registerCommand } from "./commands";
import type { Server } from "./server";

const RULE_SCHEME = "atpath-rule";
const SHOW_RULE_COMMAND = "atpath.showRule";
const MARKDOWN_PREVIEW_EDITOR = "vscode.markdown.preview.editor";
/** The first `#` of a level-2 heading. A split at it turns each such heading into a title. */
const SECTION_START = /^#(?=# )/m;
const LINK_TO_OTHER_PAGE = /\[([^\]]+)\]\([a-z]+\.md[^)]*\)/g;

/** Links the code of each diagnostic from `server` to its rule in the manual in `extensionPath`. */
export function registerRuleDocumentation(
  server: Server,
  extensionPath: string,
): vscode.Disposable {
  const manualPath = join(extensionPath, "bundled/libs/atpath/rules.md");

  server.addDiagnosticsMiddleware((uri, diagnostics, next) => {
    for (const { code } of diagnostics) {
      if (typeof code !== "object") continue;
      const query = JSON.stringify([code.value]);
      code.target = vscode.Uri.from({ scheme: "command", path: SHOW_RULE_COMMAND, query });
    }
    next(uri, diagnostics);
  });

  return vscode.Disposable.from(
    vscode.workspace.registerTextDocumentContentProvider(RULE_SCHEME, {
      provideTextDocumentContent: (uri) =>
        readRuleSection(manualPath, posix.basename(uri.path, ".md")),
    }),
    registerCommand(SHOW_RULE_COMMAND, showRule),
  );
}

async function showRule(ruleCode: string): Promise<void> {
  const uri = vscode.Uri.from({ scheme: RULE_SCHEME, path: `/${ruleCode}.md` });
  const options = { viewColumn: getSideColumn(), preview: true };
  await vscode.commands.executeCommand("vscode.openWith", uri, MARKDOWN_PREVIEW_EDITOR, options);
}

/** Returns the Markdown section for `ruleCode` in `manualPath`, or "" if there is none. */
async function readRuleSection(manualPath: string, ruleCode: string): Promise<string> {
  const manual = await readFile(manualPath, "utf-8");
  const getTitle = (section: string) => section.split(/\s/)[1];
  const ruleSection = manual.split(SECTION_START).find((section) => getTitle(section) === ruleCode);
  // The other pages are not bundled, so a link to one becomes plain text.
  return ruleSection?.replaceAll(LINK_TO_OTHER_PAGE, "$1") ?? "";
}

/** Returns the column after the active one, but never a new column if there are two already. */
function getSideColumn(): vscode.ViewColumn {
  const { all: tabGroups, activeTabGroup } = vscode.window.tabGroups;
  const lastAllowedColumn = Math.max(tabGroups.length, vscode.ViewColumn.Two);
  return Math.min(activeTabGroup.viewColumn + 1, lastAllowedColumn);
}
