PYTHON ?= python3
PORT ?= 8000
RUN := .venv/bin/python -m

.PHONY: serve build lab notebooks test lint check

serve: .venv/reader
	$(RUN) linbook serve --port $(PORT)

build: .venv/reader
	$(RUN) linbook build

lab: .venv/reader
	$(RUN) jupyterlab notebooks

notebooks: .venv/reader
	$(RUN) tools.library_reference
	$(RUN) linbook notebooks notebooks

test: .venv/developer
	$(RUN) pytest -n 2 --dist worksteal

lint: .venv/developer
	$(RUN) ruff check .
	$(RUN) ruff format --check .
	$(RUN) mypy

check: lint
	$(RUN) linbook pdf --out _build/linbook.pdf
	$(RUN) pytest -n 2 --dist worksteal -m slow

.venv/pyvenv.cfg:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Python 3.11 or later is needed: try make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/reader: requirements.txt pyproject.toml | .venv/pyvenv.cfg
	$(RUN) pip install -r requirements.txt
	@touch $@

.venv/developer: requirements-dev.txt requirements.txt pyproject.toml | .venv/pyvenv.cfg
	$(RUN) pip install -r requirements-dev.txt
	@touch .venv/reader $@
