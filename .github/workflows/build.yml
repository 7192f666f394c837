name: Test and build

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  platform:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: python -m pip install -c constraints.txt -e ".[dev]"
      - run: npm --prefix vscode-client ci
      - run: python -m pytest -n auto --dist worksteal --ignore=tests/editors
      - run: python vscode-client/build.py --frozen
      - run: vscode-client/bundled/frozen/frozen expand docs/example/review.prompt.md
      - uses: actions/upload-artifact@v4
        with:
          name: vsix-${{ matrix.os }}
          path: dist/*.vsix

  editors:
    runs-on: ubuntu-latest
    container: node:20-bookworm
    steps:
      - run: apt-get update && apt-get install -y python3-venv libpython3.11
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "*"
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: .ci/run
      - uses: actions/upload-artifact@v4
        with:
          name: vsix-universal
          path: dist/atpath.vsix
