/** Refreshes the documents of a content provider whose text depends on arbitrary files. */

import * as vscode from "vscode";

const DEBOUNCE_MS = 150;
const POLL_INTERVAL_MS = 1000;
const MAX_DELAY_MS = 10_000; // one slow request, as during a restart, must not stall the view
/** The minimum delay between two polls, as a multiple of the last poll's duration. */
const IDLE_RATIO = 20;

/**
 * Fires `onDidChange` for the visible documents with the URI scheme `scheme`.
 *
 * File events miss excluded directories and those above the workspace folder, so visible documents
 * are also polled while the window is active.
 */
export class RefreshScheduler implements vscode.Disposable {
  private readonly changeEmitter = new vscode.EventEmitter<vscode.Uri>();
  readonly onDidChange = this.changeEmitter.event;
  private readonly disposables: vscode.Disposable[];
  private timer: NodeJS.Timeout | undefined;
  private dueTime = Infinity;
  private lastDurationMs = 0;

  constructor(private readonly scheme: string) {
    const watcher = vscode.workspace.createFileSystemWatcher("**/*");
    const onFileEvent = () => this.scheduleThrottledRefresh(DEBOUNCE_MS);
    this.disposables = [
      this.changeEmitter,
      watcher,
      watcher.onDidChange(onFileEvent),
      watcher.onDidCreate(onFileEvent),
      watcher.onDidDelete(onFileEvent),
      vscode.window.onDidChangeVisibleTextEditors(() => this.scheduleRefresh()),
      vscode.window.onDidChangeWindowState(() => this.scheduleRefresh()),
    ];
  }

  /** Refreshes the visible documents after `delayMs`, unless a refresh is due before then. */
  scheduleRefresh(delayMs = DEBOUNCE_MS): void {
    if (this.dueTime <= performance.now() + delayMs) return;
    clearTimeout(this.timer);
    this.dueTime = performance.now() + delayMs;
    this.timer = setTimeout(() => {
      this.dueTime = Infinity;
      for (const { document } of vscode.window.visibleTextEditors)
        if (document.uri.scheme === this.scheme) this.changeEmitter.fire(document.uri);
    }, delayMs);
  }

  /** Returns the result of `provideText`, and schedules the next poll according to its duration. */
  async runProvider(provideText: () => Promise<string>): Promise<string> {
    const startTime = performance.now();
    const text = await provideText();
    this.lastDurationMs = performance.now() - startTime;
    if (vscode.window.state.active) this.scheduleThrottledRefresh(POLL_INTERVAL_MS);
    return text;
  }

  dispose(): void {
    clearTimeout(this.timer);
    vscode.Disposable.from(...this.disposables).dispose();
  }

  private scheduleThrottledRefresh(minDelayMs: number): void {
    const throttleDelayMs = Math.min(IDLE_RATIO * this.lastDurationMs, MAX_DELAY_MS);
    this.scheduleRefresh(Math.max(minDelayMs, throttleDelayMs));
  }
}
