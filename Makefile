PYTHON ?= $(firstword $(foreach name,python3 python3.14 python3.13 python3.12 python3.11, \
	$(shell $(name) -c 'import sys; assert sys.version_info >= (3, 11); print("$(name)")' 2>/dev/null)))
BIN := $(CURDIR)/.venv/bin
VENV := .venv/installed
NODE := vscode-client/node_modules/.package-lock.json
SOURCES := $(shell find server vscode-client/src vscode-client/media -type f ! -name '*.pyc') \
	docs/rules.md $(wildcard vscode-client/*.* vscode-client/.vscodeignore)
ON_WINDOWS := tests/agents/test_recorded_prompts.py tests/cli/test_frozen_build.py \
	tests/db/test_guards.py tests/semantic/test_portability.py \
	$(patsubst %,tests/lsp/test_%.py,edits guards) -k "not neovim"

.PHONY: run test test-windows lint vsix vsix-frozen bench fuzz record

run: vsix
	-cd docs/example && "$(BIN)/atpath" check
	cd docs/example && "$(BIN)/atpath" expand review.prompt.md
	@if command -v code >/dev/null; then \
		code --install-extension dist/atpath.vsix --force && code docs/example docs/example/CLAUDE.md; \
	else \
		echo; echo "VS Code is not on PATH. Install dist/atpath.vsix in it, then open docs/example."; \
	fi

# Many tests wait for a subprocess, so there is one more worker than there are cores.
# The editor tests share a window and are timing-sensitive, so they run serially and alone.
test: WORKER_COUNT = $(shell $(PYTHON) -c 'import os; print(os.cpu_count() + 1)')
test:
	$(MAKE) -j2 lint vsix
	"$(BIN)/pytest" -n $(WORKER_COUNT) --dist worksteal --ignore=tests/editors
	"$(BIN)/pytest" tests/editors

test-windows: export WINEPREFIX := $(CURDIR)/build/wine
test-windows: export WINEDEBUG := -all
test-windows: export WINEDLLOVERRIDES := mscoree,mshtml=
test-windows: $(VENV) build/windows
	"$(BIN)/pip" install -q -U -c constraints.txt -t build/windows/Lib/site-packages \
		--platform win_amd64 --python-version 3.11 --only-binary :all: \
		. colorama hypothesis pytest pytest-asyncio pytest-lsp
	bash -o pipefail -c 'wine build/windows/python.exe -m pytest -q $(ON_WINDOWS) </dev/null 2>&1 | cat'

build/windows:
	micromamba create -qy -p "$(CURDIR)/$@" --platform win-64 -c conda-forge python=3.11

lint: $(VENV) $(NODE)
	"$(BIN)/ruff" check
	"$(BIN)/ruff" format --check
	"$(BIN)/mypy"
	"$(BIN)/lint-imports" --no-logo
	npm --prefix vscode-client run --silent lint

vsix: dist/atpath.vsix

dist/atpath.vsix: $(VENV) $(NODE) $(SOURCES)
	"$(BIN)/python" vscode-client/build.py

vsix-frozen: $(VENV) $(NODE)
	"$(BIN)/python" vscode-client/build.py --frozen

bench: $(VENV)
	"$(BIN)/python" -m compileall -q server
	PYTHONPATH=tests "$(BIN)/python" -m benchmarks.run $(ARGS)

fuzz: $(VENV)
	"$(BIN)/pip" install -q atheris
	"$(BIN)/python" tests/fuzz.py -max_total_time=600 -max_len=48 -len_control=0 -timeout=5

record: export AGENTS_DIR := $(CURDIR)/build/agents
record: export PATH := $(CURDIR)/build/node/bin:$(PATH)
record: export PYTHONPATH := tests
record: build/node
	$(PYTHON) -m recorder.record install
	$(PYTHON) -m recorder.record replay $(ARGS)

build/node:
	micromamba create -qy -p "$(CURDIR)/$@" -c conda-forge nodejs=22

$(VENV): pyproject.toml constraints.txt
	$(or $(PYTHON),$(error atpath needs Python 3.11 or later; set PYTHON to one)) -m venv .venv
	"$(BIN)/pip" install -q -c constraints.txt -e '.[dev]'
	"$(BIN)/python" -m compileall -q server
	touch $@

$(NODE): vscode-client/package-lock.json
	npm --prefix vscode-client ci --silent
