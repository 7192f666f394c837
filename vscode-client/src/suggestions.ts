/**
 * Controls VS Code's suggestion list in a mention: when it reopens, and what Enter does in it.
 *
 * Enter must not accept an item that the user had no time to see. So it inserts a newline until the
 * user moves the selection, or the list has been visible for `ACCEPT_DELAY_MS` since the last
 * keystroke. Tab always accepts.
 */

import * as vscode from "vscode";
import type { Server } from "./server";

const ACCEPT_DELAY_MS = 500;
const REFRESH_DELAY_MS = 80;
const MAX_TYPED_LENGTH = 8; // an input method commits several characters at once
const MENTION_BEFORE_CURSOR = /(?:[@$]|#file:)(?:["{][^"}]*|(?:\\ |[^\s@])*)$/;
/** The key bindings in package.json apply in an editor whose path and language are in this key. */
const ENTER_IS_NEWLINE_KEY = "atpath.enterIsNewline";

/**
 * The server sets `isComplete` after a bare `@` or a path that resolves. The user may have finished
 * the line there, so Enter inserts a newline even after a pause.
 */
type CompletionItem = vscode.CompletionItem & { data?: { isComplete?: boolean } };

interface SuggestionList {
  document: vscode.TextDocument;
  /** The version of `document` that `items` were requested for. */
  version: number;
  items: CompletionItem[];
}

/** Adds completion middleware to `server`, and listens to edits to keep the list up to date. */
export function registerSuggestionHandling(server: Server): vscode.Disposable {
  const { executeCommand } = vscode.commands;
  let currentList: SuggestionList | undefined;
  /** Either the accept delay or the refresh delay. Each cancels the other. */
  let timer: NodeJS.Timeout | undefined;

  server.middleware.provideCompletionItem = async (document, position, context, token, next) => {
    const requestedVersion = document.version;
    const result = await next(document, position, context, token);
    if (token.isCancellationRequested) return result;

    const items: CompletionItem[] = Array.isArray(result) ? result : (result?.items ?? []);
    const isRetrigger = context.triggerKind !== vscode.CompletionTriggerKind.Invoke;
    const belongsToOtherProvider =
      !items.length && !(currentList && (isRetrigger || isInMention(document, position)));
    if (belongsToOtherProvider) {
      clearList();
      return result;
    }

    currentList = { document, version: requestedVersion, items };
    setEnterToNewline(document); // the context key reaches the editor before the list does
    const firstItem = items[0];
    if (document.version !== requestedVersion) scheduleRefresh();
    else if (!firstItem) void executeCommand("hideSuggestWidget");
    else if (!firstItem.data?.isComplete) timer = setTimeout(setEnterToAccept, ACCEPT_DELAY_MS);
    return result;
  };

  // VS Code resolves an item when it is selected. The key bindings detect only the arrow keys.
  server.middleware.resolveCompletionItem = (item, token, next) => {
    if (currentList && currentList.version === currentList.document.version) {
      const hasSelectionMoved = currentList.items.indexOf(item) > 0;
      if (hasSelectionMoved) setEnterToAccept();
    }
    return next(item, token);
  };

  function onDocumentChange(event: vscode.TextDocumentChangeEvent): void {
    const { document, contentChanges } = event;
    const change = contentChanges[0];
    if (!change || vscode.window.activeTextEditor?.document !== document) return;
    const isAcceptedItem = currentList?.items.some(({ insertText }) => insertText === change.text);
    const isUndoOrRedo = Boolean(event.reason);
    const isKeystroke =
      contentChanges.length === 1 && !isUndoOrRedo && change.text.length <= MAX_TYPED_LENGTH;
    if (currentList) setEnterToNewline(document);
    if (isKeystroke && !isAcceptedItem && !change.text.includes("\n")) scheduleRefresh();
  }

  function setEnterToNewline({ uri, languageId }: vscode.TextDocument): void {
    clearTimeout(timer);
    void executeCommand("setContext", ENTER_IS_NEWLINE_KEY, [uri.path, uri.fsPath, languageId]);
  }

  function setEnterToAccept(): void {
    clearTimeout(timer);
    void executeCommand("setContext", ENTER_IS_NEWLINE_KEY, []);
  }

  function clearList(): void {
    currentList = undefined;
    setEnterToAccept();
  }

  function scheduleRefresh(): void {
    clearTimeout(timer);
    timer = setTimeout(refreshList, REFRESH_DELAY_MS);
  }

  /**
   * Opens or closes the list to match the text at the cursor. VS Code does not request completions
   * after every keystroke, and Backspace never reopens a closed list.
   */
  async function refreshList(): Promise<void> {
    const editor = vscode.window.activeTextEditor;
    if (!editor) return;
    const { document } = editor;
    const { version } = document;
    const cursor = editor.selection.active;
    const hasItems =
      isInMention(document, cursor) && (await server.hasCompletions(document, cursor));
    const isResultStale = document.version !== version;
    const isListUpToDate = currentList?.version === version;
    if (isResultStale || isListUpToDate) return;
    if (hasItems) {
      await executeCommand("editor.action.triggerSuggest", { auto: true });
    } else if (currentList?.items.length) {
      currentList = { document, version, items: [] };
      await executeCommand("hideSuggestWidget"); // only snippets and words would remain in it
    }
  }

  return vscode.Disposable.from(
    vscode.workspace.onDidChangeTextDocument(onDocumentChange),
    vscode.window.onDidChangeActiveTextEditor(clearList),
  );
}

function isInMention(document: vscode.TextDocument, position: vscode.Position): boolean {
  const textBeforeCursor = document.lineAt(position).text.slice(0, position.character);
  return MENTION_BEFORE_CURSOR.test(textBeforeCursor);
}
