PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed
READY := .venv/.ready
RERUN := import sys, nbclient, nbformat; file = sys.argv[1]; \
	nbformat.write(nbclient.execute(nbformat.read(file, 4), record_timing=False), file)

.PHONY: demo quick test lint validate bench memory notebooks docs outputs picture bots

demo: $(INSTALLED)
	$(BIN)/gameworks report gigantomaskmarade --seed 1 --out out/gigantomaskmarade.html
	$(BIN)/gameworks report blackout --seed 1 --out out/blackout.html
	$(BIN)/gameworks report love_letter --seed 1 --out out/love_letter.html

quick: $(READY)
	$(BIN)/pytest -m "quick and not slow" -n auto --dist worksteal

test: $(READY)
	$(BIN)/pytest -n auto --dist worksteal

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

validate: $(READY)
	$(BIN)/pip install --quiet --editable ".[validate]"
	$(BIN)/pytest -m slow -n auto -rP

bench: $(READY)
	$(BIN)/pip install --quiet --editable ".[bench]"
	$(BIN)/python -m benchmarks

memory: $(READY)
	$(BIN)/python -m benchmarks.memory

notebooks: $(READY)
	for file in notebooks/*.ipynb; do PATH="$(CURDIR)/$(BIN):$$PATH" python -c "$(RERUN)" $$file || exit; done

docs: $(READY)
	PATH="$(CURDIR)/$(BIN):$$PATH" NO_MKDOCS_2_WARNING=1 DISABLE_MKDOCS_2_WARNING=true \
		mkdocs build --strict

outputs: $(READY)
	$(BIN)/python -m tests.docs

bots: $(READY)
	$(BIN)/python -m gameworks.learning.ship_bots

picture: demo $(READY)
	$(BIN)/python docs/tools/picture.py out/gigantomaskmarade.html
	$(BIN)/python -m docs.tools.table_picture

$(INSTALLED): pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable .
	touch $@

$(READY): pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable ".[dev]"
	touch $@ $(INSTALLED)
