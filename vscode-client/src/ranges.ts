/** Converts the protocol's ranges, which the results of server commands contain as plain JSON. */

import * as vscode from "vscode";
import type { Range as ProtocolRange } from "vscode-languageclient";

/** Returns the `vscode.Range` from `start` to `end`. */
export function toEditorRange({ start, end }: ProtocolRange): vscode.Range {
  return new vscode.Range(start.line, start.character, end.line, end.character);
}
