PYTHON ?= python3
BIN := .venv/bin
SCRIPTS := src/slidegen/runtime tools/vendor.js eslint.config.js

.PHONY: site serve test lint bench pictures

site: .venv/installed
	$(BIN)/slidegen build

serve: .venv/installed
	$(BIN)/slidegen serve

test: .venv/tools
	$(BIN)/pytest -n auto

lint: .venv/tools
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	PATH="$(CURDIR)/$(BIN):$$PATH" npx eslint $(SCRIPTS)
	PATH="$(CURDIR)/$(BIN):$$PATH" npx prettier --check $(SCRIPTS)

# An installed copy has its bytecode, so the timed one must too.
bench: .venv/tools
	PATH="$(CURDIR)/$(BIN):$$PATH" npm install --prefix bench --no-package-lock --ignore-scripts
	$(BIN)/python -m compileall -q src
	PATH="$(CURDIR)/$(BIN):$$PATH" python -m bench.run $(PARTS)

pictures: .venv/tools
	$(BIN)/python tools/pictures.py

# Installing is what bundles the browser's scripts.
.venv/installed: pyproject.toml package-lock.json tools/vendor.js $(shell find src/slidegen/runtime -name '*.js')
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable .
	touch $@

# Node comes with the development packages, so the machine needs none of its own.
.venv/tools: pyproject.toml package-lock.json | .venv/installed
	$(BIN)/pip install --quiet --editable '.[dev]'
	PATH="$(CURDIR)/$(BIN):$$PATH" npm ci --loglevel=error
	touch $@
