/** The Prompt Context view: the files that each agent and each command loads. */

import * as vscode from "vscode";
import { getErrorButtons, getErrorMessage } from "./errors";
import type { Button } from "./notifications";
import type { Server } from "./server";

/** A row of the view, as the server sends it. */
export interface ContextRow {
  /** Unique among siblings. In an agent's row, it is the agent's name. */
  key: string;
  label: string;
  description: string;
  tooltip: string;
  /** The kind of row. */
  icon: keyof typeof ICONS;
  uri: string | null;
  children: ContextRow[];
  /** In an agent's row, the URI of the directory that the agent starts in. */
  folder?: string;
}

/** A row with the fields that the client adds. */
interface TreeRow extends ContextRow {
  id?: string;
  startsCollapsed?: boolean;
  command?: vscode.Command;
}

const ICONS = {
  agent: new vscode.ThemeIcon("hubot"),
  start: new vscode.ThemeIcon("debug-start"),
  read: new vscode.ThemeIcon("eye"),
  later: new vscode.ThemeIcon("history"),
  never: new vscode.ThemeIcon("circle-slash"),
  listed: new vscode.ThemeIcon("list-unordered"),
  prompts: new vscode.ThemeIcon("terminal"),
  file: vscode.ThemeIcon.File,
  folder: new vscode.ThemeIcon("folder"),
  button: new vscode.ThemeIcon("arrow-right"),
  cut: new vscode.ThemeIcon("warning", new vscode.ThemeColor("problemsWarningIcon.foreground")),
};
const COLLAPSED_ROW_KINDS = ["later", "listed", "prompts"];

/** The last top-level row. Its children are requested only when it is expanded. */
const PROMPTS_ROW: TreeRow = {
  key: "prompts",
  label: "Commands and prompts",
  description: "",
  tooltip: "The files that each command or prompt loads when you use it",
  icon: "prompts",
  uri: null,
  children: [],
};

/** Creates the view, and refreshes it when the active file or the server's results change. */
export class ContextView implements vscode.TreeDataProvider<TreeRow>, vscode.Disposable {
  private readonly changeEmitter = new vscode.EventEmitter<void>();
  readonly onDidChangeTreeData = this.changeEmitter.event;
  /** The URI of the file that the view describes. */
  activeFileUri: string | undefined;
  private readonly treeView: vscode.TreeView<TreeRow>;
  private readonly listeners: vscode.Disposable[];

  constructor(private readonly server: Server) {
    this.treeView = vscode.window.createTreeView<TreeRow>("atpath.context", {
      showCollapseAll: true,
      treeDataProvider: this,
    });
    this.listeners = [
      server.onDidChange(() => this.changeEmitter.fire()),
      vscode.window.onDidChangeActiveTextEditor((editor) => this.updateActiveFile(editor)),
    ];
    this.updateActiveFile(vscode.window.activeTextEditor);
  }

  /** Returns one row for each agent that the project uses, with its context for the active file. */
  fetchAgentRows(): Promise<ContextRow[]> {
    return this.server.executeCommand("atpath.contextView", this.activeFileUri ?? null);
  }

  /** Returns the rows under `parent`, or the top-level rows if there is no `parent`. */
  async getChildren(parent?: TreeRow): Promise<TreeRow[]> {
    if (!parent) return this.getRootRows();
    const children = parent === PROMPTS_ROW ? await this.fetchPromptRows() : parent.children;
    // VS Code uses the id to keep a row expanded or collapsed across refreshes.
    return children.map((child) => ({ ...child, id: `${parent.id ?? parent.key}/${child.key}` }));
  }

  /** Returns the tree item that displays `row`. */
  getTreeItem(row: TreeRow): vscode.TreeItem {
    const item = new vscode.TreeItem(row.label, getCollapsibleState(row));
    item.id = row.id ?? row.key;
    item.description = row.description;
    item.tooltip = row.tooltip;
    item.contextValue = row.icon;
    item.command = row.command;
    item.iconPath = ICONS[row.icon];
    if (row.uri) {
      item.resourceUri = vscode.Uri.parse(row.uri);
      item.command = { title: "Open", command: "vscode.open", arguments: [item.resourceUri] };
    }
    return item;
  }

  dispose(): void {
    vscode.Disposable.from(...this.listeners, this.changeEmitter, this.treeView).dispose();
  }

  /** If the request fails, the view shows the error's message, and its buttons as rows. */
  private async getRootRows(): Promise<TreeRow[]> {
    try {
      const agentRows = await this.fetchAgentRows();
      this.treeView.message = undefined;
      // Several agents start collapsed, so that every total is visible at the default height.
      const startsCollapsed = agentRows.length > 1;
      return [...agentRows.map((row) => ({ ...row, startsCollapsed })), PROMPTS_ROW];
    } catch (error) {
      this.treeView.message = getErrorMessage(error);
      return getErrorButtons(error).map(createButtonRow);
    }
  }

  private fetchPromptRows(): Promise<ContextRow[]> {
    return this.server.executeCommand<ContextRow[]>("atpath.promptsView").catch(() => []);
  }

  /** Ignores an `editor` that shows no file, such as an expansion, so the view keeps its rows. */
  private updateActiveFile(editor?: vscode.TextEditor): void {
    if (editor?.document.uri.scheme !== "file") return;
    this.activeFileUri = editor.document.uri.toString();
    this.changeEmitter.fire();
  }
}

function getCollapsibleState(row: TreeRow): vscode.TreeItemCollapsibleState {
  const { None, Expanded, Collapsed } = vscode.TreeItemCollapsibleState;
  if (!row.children.length && row !== PROMPTS_ROW) return None;
  const isCollapsed =
    row.startsCollapsed || COLLAPSED_ROW_KINDS.includes(row.icon) || row.uri !== null;
  return isCollapsed ? Collapsed : Expanded;
}

function createButtonRow(button: Button): TreeRow {
  return {
    key: button.command,
    label: button.title,
    description: "",
    tooltip: button.title,
    icon: "button",
    uri: null,
    children: [],
    command: button,
  };
}
