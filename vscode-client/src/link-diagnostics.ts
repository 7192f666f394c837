/** Avoids duplicate diagnostics on Markdown links, which VS Code can also validate. */

import * as vscode from "vscode";
import type { Server } from "./server";

/** Hides each link diagnostic from `server` while another source reports the same problem. */
export function registerLinkDiagnosticsFilter(server: Server): vscode.Disposable {
  const republishersByUri = new Map<string, () => void>();

  server.addDiagnosticsMiddleware((uri, diagnostics, publish) => {
    let publishedCount: number | undefined;

    function publishWithoutDuplicates(): void {
      const visibleDiagnostics = removeDuplicates(uri, diagnostics);
      // Publishing fires `onDidChangeDiagnostics`, so an unconditional call would loop forever.
      if (visibleDiagnostics.length !== publishedCount) publish(uri, visibleDiagnostics);
      publishedCount = visibleDiagnostics.length;
    }

    if (diagnostics.some(isLinkDiagnostic)) {
      republishersByUri.set(uri.toString(), publishWithoutDuplicates);
    } else {
      republishersByUri.delete(uri.toString());
    }
    publishWithoutDuplicates();
  });

  return vscode.languages.onDidChangeDiagnostics(({ uris }) => {
    for (const uri of uris) republishersByUri.get(uri.toString())?.();
  });
}

/** Returns `diagnostics` without the link diagnostics that another source duplicates at `uri`. */
function removeDuplicates(uri: vscode.Uri, diagnostics: vscode.Diagnostic[]): vscode.Diagnostic[] {
  const otherDiagnostics = vscode.languages
    .getDiagnostics(uri)
    .filter(({ source }) => source !== "atpath");
  return diagnostics.filter(
    (diagnostic) =>
      !isLinkDiagnostic(diagnostic) ||
      !otherDiagnostics.some((other) => isDuplicateOf(diagnostic, other)),
  );
}

function isDuplicateOf(diagnostic: vscode.Diagnostic, other: vscode.Diagnostic): boolean {
  const overlaps = other.range.intersection(diagnostic.range)?.isEmpty === false;
  const isOtherAtLeastAsSevere = other.severity <= diagnostic.severity; // `Error` is 0
  return overlaps && isOtherAtLeastAsSevere;
}

function isLinkDiagnostic(diagnostic: vscode.Diagnostic): boolean {
  return "data" in diagnostic && diagnostic.data === "link";
}
