.DEFAULT_GOAL := help
VENV ?= .venv
DATA ?= data
BIN := $(abspath $(VENV))/bin
UV := .tools/bin/uv
READY := $(VENV)/.ready
export PATH := $(BIN):$(PATH)

.PHONY: features model quality bench scale docs help setup demo test lint lock pack check-pack check-kills

help: ## List the targets
	@grep -hE '^[a-z-]+:.*## ' $(MAKEFILE_LIST) | awk -F ':.*## ' '{printf "%-12s %s\n", $$1, $$2}'

setup: $(READY) ## Install the locked environment, and Java if there is none
	@$(BIN)/python scripts/install_java.py

demo: setup ## Find synonyms in the prose of NumPy's and SciPy's documentation
	$(BIN)/python scripts/demo_corpus.py out/demo-corpus
	$(BIN)/mwtsyn run out/demo-corpus --output out/demo
	$(BIN)/mwtsyn lookup out/demo "sample rate" "stopping criterion" "step size"

test: setup ## Run the tests
	$(BIN)/pytest

lint: setup ## Check style, types and the direction of imports
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: setup ## Write the table of settings in docs/running.md again
	$(BIN)/python scripts/settings_table.py

features: setup ## List the default ranker's features
	@$(BIN)/python scripts/features.py

pack: setup $(UV) ## Pack the environment for spark-submit --archives
	$(BIN)/python scripts/pack.py $(UV) dist/mwtsyn-env.tar.gz

check-pack: pack ## Run the packed environment under a standalone master
	PACKED=$(abspath dist/mwtsyn-env.tar.gz) $(BIN)/pytest tests/end_to_end/test_cluster.py -k packed

check-kills: setup ## Kill the driver at 20 seeded moments, and rerun after each
	KILLS=20 $(BIN)/pytest -v tests/end_to_end/test_kills.py

model: setup ## Train the shipped model again, from the corpora under DATA
	DATA=$(abspath $(DATA)) $(BIN)/mwtsyn train training/corpora.toml --output out/training \
		--to mwtsyn_spark/fusion/model.json

quality: setup ## Print the quality table, from the corpora under DATA
	$(BIN)/python benchmarks/quality.py fusion --data $(DATA)

bench: setup ## Time the work beside its baselines. FULL=1 adds the paper's recipe, and 50 minutes
	$(BIN)/python benchmarks/speed.py baselines --data $(DATA) $(if $(FULL),--full)

scale: setup ## Run the job on 200 million generated words, and on a tenth of them
	$(BIN)/python benchmarks/scale.py growth --data $(DATA)

lock: $(UV) ## Pin the dependencies of pyproject.toml again
	$(UV) pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate \
		--group dev pyproject.toml --output-file requirements.lock

$(UV):
	python3 -m venv .tools
	.tools/bin/pip install --quiet uv==0.14.0

$(READY): requirements.lock pyproject.toml | $(UV)
	$(UV) venv --quiet --allow-existing --python '>=3.11,<3.14' $(VENV)
	$(UV) pip sync --quiet --compile-bytecode --python $(VENV) requirements.lock
	$(UV) pip install --quiet --python $(VENV) --no-deps --editable .
	touch $@
