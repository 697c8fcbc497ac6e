PYTHON ?= python3
PORT ?= 8000
RUN := .venv/bin/python -m
PREFLIGHT := $(or $(wildcard .venv/bin/python),$(PYTHON)) tools/preflight.py
RUNTIME := node_modules/.cache/linbook

.PHONY: serve build lab notebooks test lint check lowest preflight test-preflight

serve: .venv/reader $(RUNTIME)
	$(RUN) linbook serve --port $(PORT)

build: .venv/reader $(RUNTIME)
	$(RUN) linbook build

lab: .venv/reader
	$(RUN) jupyterlab notebooks

notebooks: .venv/reader
	$(RUN) tools.library_reference
	$(RUN) linbook notebooks notebooks
	for code in $$(ls book/locale); do $(RUN) linbook notebooks notebooks/$$code --language $$code || exit 1; done

test: test-preflight .venv/developer
	$(RUN) pytest -n 2 --dist worksteal

lint: .venv/developer $(RUNTIME)
	$(RUN) ruff check .
	$(RUN) ruff format --check .
	$(RUN) mypy
	node_modules/.bin/eslint --max-warnings 0

check: lint
	$(RUN) linbook build
	$(RUN) pytest -n 2 --dist worksteal -m slow

lowest: .venv/developer
	$(RUN) tools.lowest

preflight:
	@$(PREFLIGHT)

test-preflight:
	@$(PREFLIGHT) --tests

.venv/pyvenv.cfg: | preflight
	$(PYTHON) -m venv .venv

.venv/reader: requirements.txt pyproject.toml | .venv/pyvenv.cfg
	$(RUN) pip install -r requirements.txt
	@touch $@

.venv/developer: requirements-dev.txt requirements.txt pyproject.toml | .venv/pyvenv.cfg
	$(RUN) pip install -r requirements-dev.txt
	@touch .venv/reader $@

$(RUNTIME): package-lock.json requirements-browser.txt tools/browser_runtime.py \
		src/linbook/publish/workbench/editor.js | .venv/reader
	$(RUN) tools.browser_runtime
