"""Build the .vsix into dist/."""

import argparse
import platform
import shutil
import subprocess
import sys
from pathlib import Path

CLIENT_DIRECTORY = Path(__file__).resolve().parent
REPOSITORY = CLIENT_DIRECTORY.parent
BUNDLE_DIRECTORY = CLIENT_DIRECTORY / "bundled"
LIBRARY_DIRECTORY = BUNDLE_DIRECTORY / "libs"
# PyInstaller's static analysis misses modules that these packages import at run time.
DYNAMICALLY_IMPORTED_PACKAGES = ("atpath", "attr", "attrs", "cattrs", "json5")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--frozen",
        action="store_true",
        help="build for this platform only, with a server executable that needs no Python",
    )
    is_frozen = parser.parse_args().frozen
    shutil.rmtree(BUNDLE_DIRECTORY, ignore_errors=True)
    bundle_libraries()
    if is_frozen:
        freeze_server()
    build_vsix(get_platform_target() if is_frozen else None)


def bundle_libraries() -> None:
    """Install the server and its dependencies into `LIBRARY_DIRECTORY`.

    They are pure Python for the oldest supported version, so one copy works on every platform.
    The Windows wheels of PyYAML and wcwidth work without their compiled extensions, which are
    removed.
    """
    pip_options = [
        "--quiet",
        "--python-version=3.11",
        "--platform=any",
        "--platform=win_amd64",
        "--only-binary=:all:",
        "--no-compile",
        f"--constraint={REPOSITORY / 'constraints.txt'}",
        f"--target={LIBRARY_DIRECTORY}",
    ]
    run_command(sys.executable, "-m", "pip", "install", *pip_options, REPOSITORY)
    shutil.rmtree(LIBRARY_DIRECTORY / "bin", ignore_errors=True)
    for compiled_extension in LIBRARY_DIRECTORY.glob("*/*.pyd"):
        compiled_extension.unlink()
    for origin_record in LIBRARY_DIRECTORY.glob("*.dist-info/direct_url.json"):
        origin_record.unlink()  # it contains the absolute path of this checkout


def freeze_server() -> None:
    """Build the server as an executable in `BUNDLE_DIRECTORY`, with PyInstaller."""
    work_directory = REPOSITORY / "build" / "frozen"
    options = [
        "--name=frozen",
        f"--add-data={LIBRARY_DIRECTORY}/atpath/rules.md:atpath",
        "--noconfirm",
        "--log-level=WARN",
        *(f"--collect-submodules={package}" for package in DYNAMICALLY_IMPORTED_PACKAGES),
        f"--distpath={work_directory}/dist",
        f"--workpath={work_directory}",
        f"--specpath={work_directory}",
    ]
    run_command(sys.executable, "-m", "PyInstaller", *options, CLIENT_DIRECTORY / "launch.py")
    copy_without_symlinks(work_directory / "dist" / "frozen", BUNDLE_DIRECTORY / "frozen")


def build_vsix(platform_target: str | None) -> None:
    """Compile and package the extension for `platform_target`, or for every platform if None."""
    vsix_name = f"atpath-{platform_target}.vsix" if platform_target else "atpath.vsix"
    vsix_path = REPOSITORY / "dist" / vsix_name
    vsix_path.parent.mkdir(exist_ok=True)
    target_options = ["--target", platform_target] if platform_target else []
    npm = shutil.which("npm") or "npm"
    run_command(npm, "run", "--silent", "build")
    run_command(npm, "run", "--silent", "package", "--", "--out", vsix_path, *target_options)


def copy_without_symlinks(source: Path, destination: Path) -> None:
    """Copy the directory `source` to `destination`, and replace each symlink with its target.

    A framework build of Python on macOS contains symlinks to directories, which vsce cannot pack.
    """
    shutil.copytree(source, destination, symlinks=False)


def get_platform_target() -> str:
    """Return vsce's name for this platform, such as `linux-x64`."""
    is_arm = platform.machine().lower() in ("arm64", "aarch64")
    return f"{sys.platform}-{'arm64' if is_arm else 'x64'}"


def run_command(*command: str | Path) -> None:
    subprocess.run(command, cwd=CLIENT_DIRECTORY, check=True)


if __name__ == "__main__":
    main()
