/** Selects the command line that runs the server. A workspace cannot influence the selection. */

import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import * as vscode from "vscode";
import { UserError } from "./errors";
import { addExecutableSuffix, type CommandLine, findPythonCandidates } from "./executables";
import { createSettingButton, SHOW_LOG_BUTTON } from "./notifications";

/** These make Python ignore its environment variables, the working directory and site-packages. */
const ISOLATION_FLAGS = ["-I", "-S"];
const VERSION_CHECK_ARGS = [
  ...ISOLATION_FLAGS,
  "-c",
  "import sys; assert sys.version_info >= (3, 11)",
];
const PROBE_TIMEOUT_MS = 20_000;

/**
 * Returns the command line for the server in `extensionPath`, and writes each attempt to `log`.
 *
 * If `atpath.python` is set, only that interpreter is tried. Otherwise the frozen executable of a
 * platform build is tried first, then each installed Python. Throws a `UserError` if none works.
 */
export async function findServerCommand(
  extensionPath: string,
  log: vscode.LogOutputChannel,
): Promise<CommandLine> {
  const settings = vscode.workspace.getConfiguration("atpath");
  const serverArgs = [
    "server",
    ...(settings.get("allowOutside") === true ? ["--allow-outside"] : []),
    ...(settings.get("allowSecrets") === true ? ["--allow-secrets"] : []),
  ];
  const configuredPython = settings.get<string>("python")?.replace(/^~(?=[/\\])/, homedir());
  const pythons = configuredPython
    ? [{ program: configuredPython, args: [] }]
    : findPythonCandidates();

  const frozenServer = join(extensionPath, "bundled", "frozen", addExecutableSuffix("frozen"));
  if (!configuredPython && existsSync(frozenServer)) {
    const probe = { program: frozenServer, args: ["--version"] };
    if (await probeCommand(probe, extensionPath, log))
      return { program: frozenServer, args: serverArgs };
  }

  const launchArgs = [...ISOLATION_FLAGS, join(extensionPath, "launch.py"), ...serverArgs];
  for (const python of pythons) {
    const probe = appendArgs(python, VERSION_CHECK_ARGS);
    if (await probeCommand(probe, extensionPath, log)) return appendArgs(python, launchArgs);
  }

  const message = configuredPython
    ? "The path in atpath.python does not run Python 3.11 or later. Correct or clear this setting."
    : "atpath cannot find Python 3.11 or later. Install it, or set atpath.python to its path.";
  throw new UserError(message, [createSettingButton("atpath.python"), SHOW_LOG_BUTTON]);
}

function appendArgs({ program, args }: CommandLine, extraArgs: string[]): CommandLine {
  return { program, args: [...args, ...extraArgs] };
}

/** Returns whether `program` with `args` exits with status 0 before the timeout. */
async function probeCommand(
  { program, args }: CommandLine,
  workingDirectory: string,
  log: vscode.LogOutputChannel,
): Promise<boolean> {
  try {
    await promisify(execFile)(program, args, { cwd: workingDirectory, timeout: PROBE_TIMEOUT_MS });
    log.info(`Using ${program}`);
    return true;
  } catch (error) {
    const lastErrorLine = String(error).trim().split("\n").at(-1);
    log.info(`Skipping ${program}: ${lastErrorLine}`);
    return false;
  }
}
