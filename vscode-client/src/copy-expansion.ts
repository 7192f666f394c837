/** Copy Expanded Prompt. */

import * as vscode from "vscode";
import { registerCommand } from "./commands";
import { type Expansion, type FileProblem, fetchExpansion } from "./expansion";
import type { ExpansionSource, ExpansionSources } from "./expansion-sources";
import { type Button, showNotification } from "./notifications";
import type { Server } from "./server";

const MAX_LISTED_FILES = 6;
const SHOW_PROBLEMS_BUTTON: Button = {
  title: "Show Problems",
  command: "workbench.actions.view.problems",
};

/** Registers the command, which copies the expansion from `server` of one of `sources`. */
export function registerCopyExpansion(
  server: Server,
  sources: ExpansionSources,
): vscode.Disposable {
  return registerCommand("atpath.copyExpansion", async (clickedUri?: vscode.Uri) => {
    const source = selectSource(sources, clickedUri);
    const expansion = await fetchExpansion(server, source);
    await vscode.env.clipboard.writeText(expansion.prompt);

    const summary = formatSummary(source, expansion);
    const problems =
      formatProblems("Skipped", expansion.skipped) + formatProblems("Warnings", expansion.warnings);
    if (problems) showNotification("Warning", summary + problems, [SHOW_PROBLEMS_BUTTON]);
    else showNotification("Information", summary);
  });
}

/** With no selection, a visible view takes precedence, so that the user copies what they see. */
function selectSource(sources: ExpansionSources, clickedUri?: vscode.Uri): ExpansionSource {
  const source = sources.getCommandSource(clickedUri);
  if (source.selection) return source;
  return sources.findVisibleSource(source.uri) ?? source;
}

function formatSummary(source: ExpansionSource, { files, tokens }: Expansion): string {
  const subject = source.selection ? "selection" : "prompt";
  const size = `~${tokens.toLocaleString("en")} ${tokens === 1 ? "token" : "tokens"}`;
  const fileLabels = files.map(({ path, truncated }) => (truncated ? `${path} (truncated)` : path));
  return `Copied the ${subject}, ${size}. Attached: ${formatFileList(fileLabels) || "no files"}.`;
}

/** Returns a sentence with a leading space that lists `problems`, or "" if there are none. */
function formatProblems(heading: string, problems: FileProblem[]): string {
  const fileLabels = problems.map(({ path, reason }) => `${path} (${reason})`);
  return fileLabels.length ? ` ${heading}: ${formatFileList(fileLabels)}.` : "";
}

function formatFileList(fileLabels: string[]): string {
  const list = fileLabels.slice(0, MAX_LISTED_FILES).join(", ");
  const omittedCount = fileLabels.length - MAX_LISTED_FILES;
  return omittedCount > 0 ? `${list} and ${omittedCount} more` : list;
}
