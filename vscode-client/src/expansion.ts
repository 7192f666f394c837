/** Requests an expansion: a prompt's text followed by the files that it mentions. */

import * as vscode from "vscode";
import { UserError } from "./errors";
import type { ExpansionSource } from "./expansion-sources";
import type { Server } from "./server";
import { existsOnDisk, findOpenDocument } from "./uris";

/** The result of the server command `atpath.expand`. */
export interface Expansion {
  prompt: string;
  files: { path: string; truncated: boolean }[];
  skipped: FileProblem[];
  tokens: number;
  warnings: FileProblem[];
}

export interface FileProblem {
  path: string;
  reason: string;
}

/** Returns the expansion of `source` from `server`, including the unsaved edits in every file. */
export async function fetchExpansion(server: Server, source: ExpansionSource): Promise<Expansion> {
  const { uri, selection } = source;
  let document = findOpenDocument(uri);
  // `openTextDocument` would recreate an untitled document that the user has closed.
  if (!document && uri.scheme === "untitled") {
    throw new UserError("The untitled document has been closed.");
  }
  if (selection) document ??= await vscode.workspace.openTextDocument(uri);
  const unsavedTexts = await getUnsavedTexts();
  const promptText = document?.getText().slice(selection?.start, selection?.end);
  return server.executeCommand("atpath.expand", uri.toString(), promptText, unsavedTexts);
}

/** Returns the text of each modified document by URI, except where its file is deleted. */
async function getUnsavedTexts(): Promise<Record<string, string>> {
  const textsByUri: Record<string, string> = {};
  for (const document of vscode.workspace.textDocuments.filter(({ isDirty }) => isDirty)) {
    if (!document.isUntitled && (await existsOnDisk(document.uri))) {
      textsByUri[document.uri.toString()] = document.getText();
    }
  }
  return textsByUri;
}
