/** Locates executables on this machine, without running them. */

import { existsSync, lstatSync, readdirSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, isAbsolute, join } from "node:path";

export interface CommandLine {
  program: string;
  args: string[];
}

const IS_WINDOWS = process.platform === "win32";
/** From python3.20 down to python3.11. */
const VERSIONED_PYTHON_NAMES = Array.from({ length: 10 }, (_, index) => `python3.${20 - index}`);
const PYTHON_NAMES = ["python3", "python", ...VERSIONED_PYTHON_NAMES];

/** Returns a command line for each installed Python of any version, in order of preference. */
export function findPythonCandidates(): CommandLine[] {
  // A relative entry would depend on the working directory.
  const pathDirectories = (process.env.PATH ?? "").split(delimiter).filter(isAbsolute);
  const commonDirectories = [
    "/opt/homebrew/bin",
    "/usr/local/bin",
    join(homedir(), ".local", "bin"),
  ];
  const candidates: CommandLine[] = [
    ...listProgramPaths(PYTHON_NAMES, pathDirectories).map((program) => ({ program, args: [] })),
    ...listProgramPaths(["py"], pathDirectories).map((program) => ({ program, args: ["-3"] })),
    ...listUvPythonPaths().map((program) => ({ program, args: [] })),
    ...listProgramPaths(PYTHON_NAMES, commonDirectories).map((program) => ({ program, args: [] })),
  ];
  return candidates.filter(({ program }) => isInstalled(program));
}

/** Returns `name` with `.exe` appended on Windows, and unchanged elsewhere. */
export function addExecutableSuffix(name: string): string {
  return IS_WINDOWS ? `${name}.exe` : name;
}

/** Returns the path that each of `names` would have in each of `directories`. */
function listProgramPaths(names: string[], directories: string[]): string[] {
  return names.flatMap((name) =>
    directories.map((directory) => join(directory, addExecutableSuffix(name))),
  );
}

function listUvPythonPaths(): string[] {
  const { APPDATA, XDG_DATA_HOME, UV_PYTHON_INSTALL_DIR } = process.env;
  const dataDirectory =
    (IS_WINDOWS ? APPDATA : XDG_DATA_HOME) ?? join(homedir(), ".local", "share");
  const installDirectory = UV_PYTHON_INSTALL_DIR ?? join(dataDirectory, "uv", "python");
  if (!existsSync(installDirectory)) return [];
  const versions = readdirSync(installDirectory).sort().reverse();
  const relativePath = IS_WINDOWS ? "python.exe" : "bin/python3";
  return versions.map((version) => join(installDirectory, version, relativePath));
}

/** Python from the Microsoft Store is an app execution alias, for which `existsSync` is false. */
function isInstalled(programPath: string): boolean {
  try {
    lstatSync(programPath);
    return true;
  } catch (error) {
    return IS_WINDOWS && (error as NodeJS.ErrnoException).code === "EACCES";
  }
}
