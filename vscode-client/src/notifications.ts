/** Notifications, their buttons, and status bar messages. */

import * as vscode from "vscode";

/** A button shows `title`, and runs `command` with `arguments` when it is clicked. */
export type Button = vscode.Command;

export const SHOW_LOG_BUTTON: Button = { title: "Show Log", command: "atpath.showLog" };
export const RESTART_BUTTON: Button = { title: "Restart", command: "atpath.restart" };

/** Identifies the latest error notification, until the user closes it. */
let openErrorId: symbol | undefined;

/** Shows `message` with `buttons`, and runs the command of the button that the user clicks. */
export function showNotification(
  severity: "Information" | "Warning" | "Error",
  message: string,
  buttons: Button[] = [],
): void {
  // VS Code would render `[text](target)` in a file name as a link.
  const escapedMessage = message.replaceAll("](", "]\u200b(");
  const titles = buttons.map((button) => button.title);
  const notificationId = Symbol();
  if (severity === "Error") openErrorId = notificationId;
  void vscode.window[`show${severity}Message`](escapedMessage, ...titles).then((clickedTitle) => {
    if (openErrorId === notificationId) openErrorId = undefined;
    const button = buttons.find(({ title }) => title === clickedTitle);
    if (button) void vscode.commands.executeCommand(button.command, ...(button.arguments ?? []));
  });
}

/**
 * Hides all toasts if the latest error notification is still open. An error with buttons has no
 * timeout, and the API cannot close a single toast. Hidden toasts stay in the notification center.
 */
export async function hideErrorToast(): Promise<void> {
  if (!openErrorId) return;
  openErrorId = undefined;
  await vscode.commands.executeCommand("notifications.hideToasts");
}

/** Shows `message` in the status bar for `durationMs`. */
export function showStatusMessage(message: string, durationMs: number): void {
  vscode.window.setStatusBarMessage(escapeIcons(message), durationMs);
}

/** Returns `text` with `$(name)` escaped, which the status bar and quick picks show as an icon. */
export function escapeIcons(text: string): string {
  return text.replaceAll("$(", "\\$(");
}

/** Returns a button that opens the Settings editor at `settingKey`. */
export function createSettingButton(settingKey: string): Button {
  return {
    title: "Open Settings",
    command: `workbench.action.open${getSettingsTab(settingKey)}Settings`,
    arguments: [{ query: `@id:${settingKey}` }],
  };
}

function getSettingsTab(settingKey: string): "Workspace" | "Remote" | "Global" {
  const workspaceValue = vscode.workspace.getConfiguration().inspect(settingKey)?.workspaceValue;
  if (workspaceValue !== undefined) return "Workspace";
  // A remote window shows machine-scoped settings in a separate tab.
  return vscode.env.remoteName && settingKey === "atpath.python" ? "Remote" : "Global";
}
