/** Starts, restarts and sends requests to the language server. It imports no feature. */

import * as vscode from "vscode";
import {
  CompletionRequest,
  DidChangeConfigurationNotification,
  ExecuteCommandRequest,
  LanguageClient,
  type Middleware,
  RevealOutputChannelOn,
  State,
  type StaticFeature,
} from "vscode-languageclient/node";
import { DOCUMENT_SELECTOR } from "./document-selector";
import { UserError } from "./errors";
import { hideErrorToast, RESTART_BUTTON, SHOW_LOG_BUTTON, showNotification } from "./notifications";
import { findServerCommand } from "./server-command";
import { type Notice, showNotice } from "./server-notices";
import { createStatusItem, updateStatusItem } from "./server-status";
import { affectsServerCommand, affectsServerSettings, getServerSettings } from "./settings";

type DiagnosticsMiddleware = NonNullable<Middleware["handleDiagnostics"]>;

const SERVER_STOPPED_ERROR = new UserError(
  "The atpath server has stopped. Restart it, or see the log for the cause.",
  [RESTART_BUTTON, SHOW_LOG_BUTTON],
);

/**
 * Announces that a new document has an `untitled:` URI until it is saved. The server can then treat
 * an open `file:` document with no file on disk as deleted, even if it has never seen that file.
 */
const NEW_FILES_ARE_UNTITLED_FEATURE: StaticFeature = {
  fillClientCapabilities(capabilities) {
    capabilities.experimental = { ...capabilities.experimental, newFilesAreUntitled: true };
  },
  initialize() {},
  getState: () => ({ kind: "static" }),
  clear() {},
};

/** The connection to the language server. It outlives restarts, which replace the client. */
export class Server implements vscode.Disposable {
  readonly log = vscode.window.createOutputChannel("atpath", { log: true });
  private readonly changeEmitter = new vscode.EventEmitter<void>();
  /** Fires when any prompt's load graph may have changed, and when the server starts or fails. */
  readonly onDidChange = this.changeEmitter.event;
  /** Features add their middleware here, before the first start. */
  readonly middleware: Middleware = {};
  private readonly statusItem = createStatusItem();
  private readonly listeners = [
    vscode.workspace.onDidChangeConfiguration((event) => this.onConfigurationChange(event)),
    vscode.window.onDidChangeActiveTextEditor((editor) => {
      if (editor) this.sendNotification("atpath/didFocus", { uri: editor.document.uri.toString() });
    }),
  ];
  private client: QuietLanguageClient | undefined;
  /** Resolves when the latest restart has ended, even if it failed. */
  private latestRestart: Promise<void> = Promise.resolve();
  private isRestartQueued = false;
  /** What `executeCommand` throws while there is no client. */
  private lastError = SERVER_STOPPED_ERROR;

  constructor(private readonly extensionPath: string) {}

  /** Adds `middleware` for diagnostics. It runs before all that was added earlier. */
  addDiagnosticsMiddleware(middleware: DiagnosticsMiddleware): void {
    const earlierMiddleware: DiagnosticsMiddleware =
      this.middleware.handleDiagnostics ?? ((uri, diagnostics, next) => next(uri, diagnostics));
    this.middleware.handleDiagnostics = (uri, diagnostics, next) =>
      middleware(uri, diagnostics, (_, forwarded) => earlierMiddleware(uri, forwarded, next));
  }

  /** Starts or restarts the server. All calls made during a start share one further restart. */
  restart(): Promise<void> {
    if (!this.isRestartQueued) {
      this.isRestartQueued = true;
      this.latestRestart = this.latestRestart.then(async () => {
        this.isRestartQueued = false;
        await this.stop();
        await this.start().catch((error) => this.reportFailure(error));
      });
    }
    return this.latestRestart;
  }

  /** Stops the server if it is running. An error is logged, not thrown. */
  async stop(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    await client?.dispose().catch((error) => this.log.warn(String(error)));
  }

  /**
   * Returns the result of the server's `command` with `args`, after any restart in progress. Throws
   * a `UserError` if the server is stopped.
   */
  async executeCommand<Result>(command: string, ...args: unknown[]): Promise<Result> {
    await this.latestRestart;
    if (!this.client) throw this.lastError;
    return this.client.sendRequest(ExecuteCommandRequest.type, { command, arguments: args });
  }

  /** Returns whether the server has any completion item at `position` in `document`. */
  async hasCompletions(document: vscode.TextDocument, position: vscode.Position): Promise<boolean> {
    if (!this.client?.isRunning()) return false;
    if (!vscode.languages.match(DOCUMENT_SELECTOR, document)) return false;
    const params = { textDocument: { uri: document.uri.toString() }, position };
    const list = await this.client.sendRequest(CompletionRequest.type, params).catch(() => null);
    return !!list && "items" in list && list.items.length > 0;
  }

  dispose(): void {
    vscode.Disposable.from(
      ...this.listeners,
      this.statusItem,
      this.changeEmitter,
      this.log,
    ).dispose();
  }

  private async start(): Promise<void> {
    this.onStateChange(State.Starting);
    await hideErrorToast();
    const { program, args } = await findServerCommand(this.extensionPath, this.log);
    const client = new QuietLanguageClient(
      "atpath",
      { command: program, args, options: { cwd: this.extensionPath } },
      {
        documentSelector: DOCUMENT_SELECTOR,
        outputChannel: this.log,
        revealOutputChannelOn: RevealOutputChannelOn.Never,
        initializationOptions: () => ({
          ...getServerSettings(),
          extension: true,
          active: vscode.window.activeTextEditor?.document.uri.toString(),
        }),
        initializationFailedHandler: () => false,
        middleware: this.middleware,
      },
    );
    client.registerFeature(NEW_FILES_ARE_UNTITLED_FEATURE);
    client.onDidChangeState(({ newState }) => this.onStateChange(newState));
    client.onNotification("atpath/changed", () => this.changeEmitter.fire());
    client.onNotification("atpath/notice", (notice: Notice) => showNotice(notice, this.log));
    client.onFatalError = () => {
      if (this.client === client) this.reportFailure(SERVER_STOPPED_ERROR);
    };
    this.client = client;
    await client.start();
  }

  /** Errors are ignored, because the next start sends the settings and the active file again. */
  private sendNotification(method: string, params: object): void {
    void this.latestRestart
      .then(() => this.client?.sendNotification(method, params))
      .catch(() => {});
  }

  private onConfigurationChange(event: vscode.ConfigurationChangeEvent): void {
    if (affectsServerCommand(event)) {
      void this.restart();
    } else if (affectsServerSettings(event)) {
      const params = { settings: getServerSettings() };
      this.sendNotification(DidChangeConfigurationNotification.method, params);
    }
  }

  private onStateChange(state: State): void {
    updateStatusItem(this.statusItem, state);
    if (state === State.Running) {
      void vscode.commands.executeCommand("setContext", "atpath.running", true);
      this.changeEmitter.fire();
    }
  }

  private reportFailure(error: unknown): void {
    this.lastError = error instanceof UserError ? error : SERVER_STOPPED_ERROR;
    this.client = undefined;
    this.log.error(String(error));
    this.onStateChange(State.Stopped);
    this.changeEmitter.fire();
    showNotification("Error", this.lastError.message, this.lastError.buttons);
  }
}

/** Only logs its errors. The base class shows them as notifications, with stack traces. */
class QuietLanguageClient extends LanguageClient {
  /** Called when the base class would force a notification, as when it stops restarting. */
  onFatalError?: () => void;

  override error(message: string, data?: unknown, notificationMode?: boolean | "force"): void {
    super.error(message, data, false);
    if (notificationMode === "force") this.onFatalError?.();
  }
}
