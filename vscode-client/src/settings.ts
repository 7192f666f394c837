/** The settings that the server receives, and the changes to them that it must know about. */

import * as vscode from "vscode";

const LINK_UPDATE_SECTION = "markdown.updateLinksOnFileMove";
const COMMAND_LINE_SETTINGS = ["atpath.python", "atpath.allowOutside", "atpath.allowSecrets"];
const ANY_DIRECTORY_GLOB = "**/";

/** Returns the settings to send to the server, at initialization and after each change. */
export function getServerSettings(): object {
  return { ...vscode.workspace.getConfiguration("atpath"), linkUpdates: getLinkUpdateGlobs() };
}

/** Returns whether `event` may change the result of `getServerSettings`. */
export function affectsServerSettings(event: vscode.ConfigurationChangeEvent): boolean {
  return ["atpath", LINK_UPDATE_SECTION].some((section) => event.affectsConfiguration(section));
}

/** Returns whether `event` changes the server's command line, which requires a restart. */
export function affectsServerCommand(event: vscode.ConfigurationChangeEvent): boolean {
  return COMMAND_LINE_SETTINGS.some((setting) => event.affectsConfiguration(setting));
}

/**
 * Returns globs for the paths whose Markdown links VS Code itself updates after a move. The server
 * skips those links, so that no link is edited twice.
 */
function getLinkUpdateGlobs(): string[] {
  const settings = vscode.workspace.getConfiguration(LINK_UPDATE_SECTION);
  if (settings.get("enabled", "never") === "never") return [];
  const fileGlobs = settings.get<string[]>("include", []);
  const directoryGlobs = settings.get("enableForDirectories") ? [ANY_DIRECTORY_GLOB] : [];
  return [...fileGlobs, ...directoryGlobs];
}
