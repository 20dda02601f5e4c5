# Each target sets up what it needs in .venv, from the versions in requirements.lock.
PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready

.PHONY: demo test format docs benchmarks yardstick lock

demo: $(READY)
	$(BIN)/tsurube demo

test: $(READY)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest -n auto

format: $(READY)
	$(BIN)/ruff check --fix
	$(BIN)/ruff format

docs: $(READY)
	$(BIN)/python docs/reference.py > docs/commands.md

# DATA is the folder that holds corpus/ and sites/. See docs/benchmarks.md.
benchmarks: $(READY)
	@$(BIN)/uv pip install --quiet --python $(BIN)/python -r benchmarks/requirements.txt
	@$(BIN)/python -m benchmarks $(DATA) $(AREAS)

# The first run keeps its figures in yardstick.json, and later runs compare with them.
yardstick: $(READY)
	@$(BIN)/uv pip install --quiet --python $(BIN)/python selectolax
	@$(BIN)/python -m benchmarks.yardstick $(DATA) $(AREAS) \
		$(if $(wildcard yardstick.json),--against,--save) yardstick.json

lock: $(READY)
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --all-extras --group dev \
		--no-header --no-annotate pyproject.toml -o requirements.lock

$(READY): pyproject.toml requirements.lock
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "tsurube needs Python 3.11 or later. Try: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint requirements.lock uv
	$(BIN)/uv pip install --quiet --python $(BIN)/python --requirement requirements.lock --editable .
	touch $@
