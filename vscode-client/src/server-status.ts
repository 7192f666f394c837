/** The server's entry in the language status menu (`{}` in the status bar). */

import * as vscode from "vscode";
import { State } from "vscode-languageclient/node";
import { DOCUMENT_SELECTOR } from "./document-selector";
import { RESTART_BUTTON, SHOW_LOG_BUTTON } from "./notifications";

/** Returns a status item that is visible in every document that might be a prompt. */
export function createStatusItem(): vscode.LanguageStatusItem {
  const item = vscode.languages.createLanguageStatusItem("atpath", DOCUMENT_SELECTOR);
  item.name = "atpath";
  item.text = "atpath";
  return item;
}

/** Makes `item` describe the language client's `state`. */
export function updateStatusItem(item: vscode.LanguageStatusItem, state: State): void {
  item.busy = state === State.Starting;
  if (state === State.Starting || state === State.Running) {
    item.detail = state === State.Starting ? "starting" : "checking mentions";
    item.severity = vscode.LanguageStatusSeverity.Information;
    item.command = SHOW_LOG_BUTTON;
  } else {
    item.detail = "stopped";
    item.severity = vscode.LanguageStatusSeverity.Error;
    item.command = RESTART_BUTTON;
  }
}
