PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready

.PHONY: demo test lint validate bench memory

demo: $(READY)
	$(BIN)/gameworks report gigantomaskmarade --seed 1 --out out/gigantomaskmarade.html
	$(BIN)/gameworks report blackout --seed 1 --out out/blackout.html

test: $(READY)
	$(BIN)/pytest -n auto

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

validate: $(READY)
	$(BIN)/pytest -m slow -s

bench: $(READY)
	$(BIN)/pip install --quiet --editable ".[bench]"
	$(BIN)/python -m benchmarks

memory: $(READY)
	$(BIN)/python -m benchmarks.memory

$(READY): pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable ".[dev]"
	touch $@
