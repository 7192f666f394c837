/**
 * Copy as Mention, and the paste and drop providers that insert mentions.
 *
 * The syntax of a mention depends on the prompt that contains it. The clipboard text is formatted
 * for the most recently active prompt, and a paste formats it again for the destination.
 */

import * as vscode from "vscode";
import type { TextEdit } from "vscode-languageclient";
import { getTargetFileUri, registerCommand } from "./commands";
import { DOCUMENT_SELECTOR } from "./document-selector";
import { showStatusMessage } from "./notifications";
import { toEditorRange } from "./ranges";
import type { Server } from "./server";
import { isSameUri } from "./uris";

const EDIT_KIND = vscode.DocumentDropOrPasteEditKind.Text.append("mention");
const MAX_RECENT_DOCUMENTS = 8;
const COPIED_MESSAGE_DURATION_MS = 4000;
const CAVEAT_MESSAGE_DURATION_MS = 8000;

/** 1-based and inclusive. The server expects an array. */
type LineRange = [first: number, last: number];

/** The files to mention. */
interface MentionTargets {
  fileUris: vscode.Uri[];
  lineRange?: LineRange;
}

/** The result of the server command `atpath.insert`. */
interface Insertion {
  text: string;
  /** Whitespace that the mentions need outside the replaced range. */
  edits: TextEdit[];
  caveats: string[];
}

/** Registers the command and both providers. `server` formats every mention. */
export function registerMentionInsertion(server: Server): vscode.Disposable {
  const initialDocument = vscode.window.activeTextEditor?.document;
  /** The most recently active document is first. */
  let recentDocuments = initialDocument ? [initialDocument] : [];
  let lastCopy: { targets: MentionTargets; clipboardText: string } | undefined;

  async function copyMention(clickedUri?: vscode.Uri, explorerSelection?: unknown): Promise<void> {
    const targets = getCopyTargets(clickedUri, explorerSelection);
    const mentions = await Promise.all(
      targets.fileUris.map((uri) => formatMention(server, recentDocuments, uri, targets.lineRange)),
    );
    const clipboardText = mentions.join(" ");
    lastCopy = { targets, clipboardText };
    await vscode.env.clipboard.writeText(clipboardText);
    showStatusMessage(`Copied ${clipboardText}`, COPIED_MESSAGE_DURATION_MS);
  }

  function recordActiveDocument(editor?: vscode.TextEditor): void {
    if (!editor || !vscode.languages.match(DOCUMENT_SELECTOR, editor.document)) return;
    const otherDocuments = recentDocuments.filter((document) => document !== editor.document);
    recentDocuments = [editor.document, ...otherDocuments].slice(0, MAX_RECENT_DOCUMENTS);
  }

  const pasteProvider: vscode.DocumentPasteEditProvider = {
    async provideDocumentPasteEdits(document, ranges, dataTransfer) {
      const pastedText = await dataTransfer.get("text/plain")?.asString();
      if (!lastCopy || pastedText !== lastCopy.clipboardText) return undefined;
      const range = ranges[0];
      if (!range || ranges.length > 1) return undefined;
      const edit = await createInsertionEdit(server, document, range, lastCopy.targets);
      return edit && [edit];
    },
  };

  const dropProvider: vscode.DocumentDropEditProvider = {
    async provideDocumentDropEdits(document, position, dataTransfer) {
      const uriList = (await dataTransfer.get("text/uri-list")?.asString()) ?? "";
      const fileUris = uriList
        .split(/\r?\n/)
        .filter((line) => line.startsWith("file:"))
        .map((line) => vscode.Uri.parse(line));
      if (!fileUris.length) return undefined;
      const range = new vscode.Range(position, position);
      return createInsertionEdit(server, document, range, { fileUris });
    },
  };

  return vscode.Disposable.from(
    registerCommand("atpath.copyMention", copyMention),
    vscode.languages.registerDocumentDropEditProvider(DOCUMENT_SELECTOR, dropProvider),
    vscode.languages.registerDocumentPasteEditProvider(DOCUMENT_SELECTOR, pasteProvider, {
      providedPasteEditKinds: [EDIT_KIND],
      pasteMimeTypes: ["text/plain"],
    }),
    vscode.window.onDidChangeActiveTextEditor(recordActiveDocument),
  );
}

/** `explorerSelection` is an array of URIs only if the command came from the Explorer's menu. */
function getCopyTargets(clickedUri?: vscode.Uri, explorerSelection?: unknown): MentionTargets {
  const fileUri = getTargetFileUri(clickedUri);
  if (Array.isArray(explorerSelection)) {
    return { fileUris: explorerSelection.length ? explorerSelection : [fileUri] };
  }
  const editor = vscode.window.activeTextEditor;
  const isActiveFile = editor && isSameUri(editor.document.uri, fileUri);
  return {
    fileUris: [fileUri],
    lineRange: isActiveFile ? getLineRange(editor.selection) : undefined,
  };
}

/** Returns the lines of `selection`, without a last line in which no character is selected. */
function getLineRange(selection: vscode.Selection): LineRange | undefined {
  if (selection.isEmpty) return undefined;
  const { start, end } = selection;
  const lastLine = end.character > 0 ? end.line + 1 : end.line;
  return [start.line + 1, lastLine];
}

/**
 * Returns the mention of `fileUri` and `lineRange` for the first of `recentDocuments` that is a
 * prompt in the same project. If there is none, the mention is in the standard dialect.
 */
async function formatMention(
  server: Server,
  recentDocuments: vscode.TextDocument[],
  fileUri: vscode.Uri,
  lineRange?: LineRange,
): Promise<string | null> {
  const requestMention = (promptUri: string | null) =>
    server.executeCommand<string | null>(
      "atpath.mention",
      fileUri.toString(),
      promptUri,
      lineRange,
    );
  const candidates = recentDocuments.filter(
    ({ uri, isClosed, isUntitled }) => !(isClosed && isUntitled) && !isSameUri(uri, fileUri),
  );
  for (const document of candidates) {
    const mention = await requestMention(document.uri.toString());
    if (mention) return mention;
  }
  return requestMention(null);
}

/**
 * Returns the paste or drop edit that replaces `range` with mentions of `targets`, or undefined if
 * `document` is not a prompt. Shows the server's caveats in the status bar.
 */
async function createInsertionEdit(
  server: Server,
  document: vscode.TextDocument,
  range: vscode.Range,
  targets: MentionTargets,
): Promise<vscode.DocumentPasteEdit | undefined> {
  const insertion = await server.executeCommand<Insertion | null>(
    "atpath.insert",
    document.uri.toString(),
    { start: range.start, end: range.end }, // a `vscode.Range` would be serialized as an array
    targets.fileUris.map((uri) => uri.toString()),
    targets.lineRange,
  );
  if (!insertion) return undefined;
  const additionalEdit = new vscode.WorkspaceEdit();
  for (const edit of insertion.edits) {
    additionalEdit.replace(document.uri, toEditorRange(edit.range), edit.newText);
  }
  if (insertion.caveats.length) {
    showStatusMessage(insertion.caveats.join("; "), CAVEAT_MESSAGE_DURATION_MS);
  }
  return { insertText: insertion.text, title: "Insert Mention", kind: EDIT_KIND, additionalEdit };
}
