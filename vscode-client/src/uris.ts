/** Helpers for `vscode.Uri`. */

import * as vscode from "vscode";

/** Returns whether `uri` and `otherUri` name the same resource. `===` would compare identity. */
export function isSameUri(uri: vscode.Uri, otherUri: vscode.Uri): boolean {
  return uri.toString() === otherUri.toString();
}

/** Returns the open document at `uri`, or undefined if there is none. */
export function findOpenDocument(uri: vscode.Uri): vscode.TextDocument | undefined {
  return vscode.workspace.textDocuments.find((document) => isSameUri(document.uri, uri));
}

/** Returns whether a file or directory exists at `uri`. */
export async function existsOnDisk(uri: vscode.Uri): Promise<boolean> {
  return vscode.workspace.fs.stat(uri).then(
    () => true,
    () => false,
  );
}
