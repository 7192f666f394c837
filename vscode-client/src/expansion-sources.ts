/** Tracks the source of each expansion view through edits, renames and Save As. */

import { posix } from "node:path";
import * as vscode from "vscode";
import { UserError } from "./errors";
import { findOpenDocument, isSameUri } from "./uris";

/** The URI scheme of an expansion view: the read-only document that Expand Prompt opens. */
export const EXPANSION_SCHEME = "atpath";

/** The text to expand: the document at `uri`, or only its `selection`. */
export interface ExpansionSource {
  uri: vscode.Uri;
  selection?: OffsetRange;
}

interface OffsetRange {
  start: number;
  end: number;
}

/** Maps each view's URI to its source. The URI stays the same when the source moves. */
export class ExpansionSources implements vscode.Disposable {
  private readonly sourcesByViewUri = new Map<string, ExpansionSource>();
  private readonly changeEmitter = new vscode.EventEmitter<void>();
  /** Fires when a view is added, and when any document is edited, saved or renamed. */
  readonly onDidChange = this.changeEmitter.event;
  private readonly listeners = [
    vscode.workspace.onDidSaveTextDocument((document) => this.trackSaveAs(document)),
    vscode.workspace.onDidRenameFiles((event) => this.trackRenames(event)),
    vscode.workspace.onDidChangeTextDocument((event) => this.trackEdits(event)),
  ];

  /** Starts to track `source`, and returns the URI of its view. */
  addSource(source: ExpansionSource): vscode.Uri {
    const titleSuffix = source.selection ? "selection, expanded" : "expanded";
    const viewUri = vscode.Uri.from({
      scheme: EXPANSION_SCHEME,
      path: `/${posix.basename(source.uri.path)} (${titleSuffix}).md`,
      query: source.uri.toString(),
    });
    this.sourcesByViewUri.set(viewUri.toString(), source);
    this.changeEmitter.fire();
    return viewUri;
  }

  /** Returns the source of `viewUri`. A view restored after a reload has only its URI's query. */
  getViewSource(viewUri: vscode.Uri): ExpansionSource {
    return (
      this.sourcesByViewUri.get(viewUri.toString()) ?? { uri: vscode.Uri.parse(viewUri.query) }
    );
  }

  /**
   * Returns the source for a command's `argument`, or for the active editor if there is none.
   *
   * A code lens passes a string, which always means the whole document. A menu passes a URI, which
   * means the selection if that document is active and has one.
   */
  getCommandSource(argument?: vscode.Uri | string): ExpansionSource {
    if (typeof argument === "string") return { uri: vscode.Uri.parse(argument) };
    const editor = vscode.window.activeTextEditor;
    const uri = argument ?? editor?.document.uri;
    if (!uri) throw new UserError("No file is open. Open a prompt first.");
    if (uri.scheme === EXPANSION_SCHEME) return this.getViewSource(uri);
    if (!editor || !isSameUri(editor.document.uri, uri) || editor.selection.isEmpty) return { uri };
    const start = editor.document.offsetAt(editor.selection.start);
    const end = editor.document.offsetAt(editor.selection.end);
    return { uri, selection: { start, end } };
  }

  /** Returns the source of the first visible view of the document at `documentUri`, if any. */
  findVisibleSource(documentUri: vscode.Uri): ExpansionSource | undefined {
    return vscode.window.visibleTextEditors
      .map((editor) => this.sourcesByViewUri.get(editor.document.uri.toString()))
      .find((source) => source && isSameUri(source.uri, documentUri));
  }

  dispose(): void {
    vscode.Disposable.from(...this.listeners, this.changeEmitter).dispose();
  }

  private trackEdits({ document, contentChanges }: vscode.TextDocumentChangeEvent): void {
    if (document.uri.scheme !== "file" && !document.isUntitled) return;
    for (const source of this.sourcesByViewUri.values()) {
      if (!isSameUri(source.uri, document.uri)) continue;
      for (const change of contentChanges) {
        if (source.selection) source.selection = adjustRange(source.selection, change);
      }
    }
    this.changeEmitter.fire();
  }

  private trackRenames({ files: renames }: vscode.FileRenameEvent): void {
    for (const source of this.sourcesByViewUri.values()) {
      const sourcePath = source.uri.path;
      // The slashes make this match the file itself or any directory above it.
      const rename = renames.find(({ oldUri }) => `${sourcePath}/`.startsWith(`${oldUri.path}/`));
      if (!rename) continue;
      const relativePath = sourcePath.slice(rename.oldUri.path.length);
      source.uri = vscode.Uri.joinPath(rename.newUri, relativePath);
    }
    this.changeEmitter.fire();
  }

  /** No event links an untitled document to its saved file, so this compares their texts. */
  private trackSaveAs(savedDocument: vscode.TextDocument): void {
    for (const source of this.sourcesByViewUri.values()) {
      const document = findOpenDocument(source.uri);
      if (document?.isUntitled && hasSameText(document, savedDocument)) {
        source.uri = savedDocument.uri;
      }
    }
    this.changeEmitter.fire();
  }
}

/** Returns `range` after `change`. Text inserted at either end becomes part of the range. */
function adjustRange(
  { start, end }: OffsetRange,
  change: vscode.TextDocumentContentChangeEvent,
): OffsetRange {
  const shiftOffset = (offset: number) =>
    Math.max(change.rangeOffset, offset - change.rangeLength) + change.text.length;
  return {
    start: change.rangeOffset < start ? shiftOffset(start) : start,
    end: change.rangeOffset <= end ? shiftOffset(end) : end,
  };
}

/** Ignores whitespace, which save participants may add or remove. */
function hasSameText(document: vscode.TextDocument, otherDocument: vscode.TextDocument): boolean {
  const removeWhitespace = (text: string) => text.replaceAll(/\s/g, "");
  return removeWhitespace(document.getText()) === removeWhitespace(otherDocument.getText());
}
