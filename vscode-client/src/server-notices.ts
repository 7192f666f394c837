/** Shows the server's `atpath/notice` notifications, and opens the locations that they list. */

import * as vscode from "vscode";
import { registerCommand } from "./commands";
import { UserError } from "./errors";
import {
  type Button,
  createSettingButton,
  escapeIcons,
  SHOW_LOG_BUTTON,
  showNotification,
} from "./notifications";
import { existsOnDisk } from "./uris";

const SHOW_LOCATIONS_COMMAND = "atpath.showLocations";

/** The parameters of `atpath/notice`: a warning, and the file, setting or locations it is about. */
export interface Notice {
  message: string;
  uri: string | null;
  setting: string | null;
  locations: NoticeLocation[];
}

interface NoticeLocation {
  label: string;
  /** The text of the reference that begins at `start`. */
  text: string;
  reason: string;
  /** The file's URIs after and before a move. The move may be cancelled, so either may exist. */
  uris: string[];
  start: [line: number, character: number] | null;
}

/** Writes `notice` to `log`, and shows it as a warning with a button that opens its subject. */
export function showNotice(notice: Notice, log: vscode.LogOutputChannel): void {
  log.warn(notice.message);
  if (notice.locations.length > 1) {
    for (const { label, reason } of notice.locations) log.warn(`${label}: ${reason}`);
  }
  showNotification("Warning", notice.message, [createNoticeButton(notice)]);
}

/** Registers the command that a notice's button runs to open one of the notice's locations. */
export function registerShowLocations(): vscode.Disposable {
  return registerCommand(SHOW_LOCATIONS_COMMAND, async (locations: NoticeLocation[]) => {
    const location = locations.length > 1 ? await pickLocation(locations) : locations[0];
    if (location) await openLocation(location);
  });
}

function createNoticeButton({ uri, setting, locations }: Notice): Button {
  if (locations.length) {
    const title = locations.length > 1 ? "Show Locations" : "Open File";
    return { title, command: SHOW_LOCATIONS_COMMAND, arguments: [locations] };
  }
  if (uri)
    return { title: "Open File", command: "vscode.open", arguments: [vscode.Uri.parse(uri)] };
  return setting ? createSettingButton(setting) : SHOW_LOG_BUTTON;
}

async function pickLocation(locations: NoticeLocation[]): Promise<NoticeLocation | undefined> {
  const items = locations.map((location) => ({
    label: escapeIcons(location.label),
    description: escapeIcons(location.text),
    detail: escapeIcons(location.reason),
    location,
  }));
  const options = { placeHolder: "Select a location to open", matchOnDescription: true };
  const pickedItem = await vscode.window.showQuickPick(items, options);
  return pickedItem?.location;
}

async function openLocation(location: NoticeLocation): Promise<void> {
  for (const uriString of location.uris) {
    const uri = vscode.Uri.parse(uriString);
    if (uri.scheme === "file" && !(await existsOnDisk(uri))) continue;
    const options = { selection: getReferenceRange(location) };
    await vscode.commands.executeCommand("vscode.open", uri, options);
    return;
  }
  throw new UserError(`Cannot open ${location.label}, because the file does not exist.`);
}

function getReferenceRange({ start, text }: NoticeLocation): vscode.Range | undefined {
  if (!start) return undefined;
  const startPosition = new vscode.Position(...start);
  return new vscode.Range(startPosition, startPosition.translate({ characterDelta: text.length }));
}
