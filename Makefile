# `make SPARK=3.5 ...` does the same with Spark 3.5, in an environment of its own.
SPARK ?= 4
PYTHON ?= $(firstword $(foreach name,python3.12 python3.11 python3.13 python3,$(shell \
	$(name) -c 'import sys; sys.version_info >= (3, 11) and print(sys.executable)' 2>/dev/null)))
VENV := .venv$(if $(filter 4,$(SPARK)),,-spark$(SPARK))
BIN := $(VENV)/bin
PINS := --constraint conf/pins/libraries.txt --constraint conf/pins/spark$(SPARK).txt
DEMO_DATA := demo/data/vocabulary/drugbank_vocabulary.csv

.PHONY: help demo test test-connect test-cluster examples notebooks lint docs bench dist java clean

help: ## List the targets
	@sed -n 's/^\([a-z-]*\):.*## /\1\t/p' Makefile | expand -t 15

demo: $(VENV)/.installed $(DEMO_DATA) java ## Run the whole pipeline on 50,783 real citations
	$(BIN)/citemill run conf/demo.toml

test: $(VENV)/.dev java ## Run the tests; CITEMILL_DATA adds those on real data
	$(BIN)/pytest $(TESTS)

test-connect: $(VENV)/.dev java ## Run the tests through Spark Connect
	$(BIN)/pytest --connect $(TESTS)

test-cluster: $(VENV)/.dev demo dist ## Run the demo from dist/ on a standalone cluster and S3, and compare
	$(BIN)/pytest tests/cluster/check_cluster.py

examples: $(VENV)/.dev demo ## Run the example of each job's page in docs/ on the demo's store
	$(BIN)/pytest tests/docs/check_examples.py

notebooks: $(VENV)/.dev demo ## Execute the notebooks on the demo's store
	PATH="$(CURDIR)/$(BIN):$$PATH" jupyter execute notebooks/*.ipynb

lint: $(VENV)/.dev ## Check style, types, and that udfs/ imports no Spark
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: $(VENV)/.installed ## Regenerate the data dictionary and the settings reference
	$(BIN)/python scripts/reference.py docs

bench: $(VENV)/.bench demo ## Time each stage beside its peers
	$(BIN)/python -m benchmarks.stages
	$(BIN)/python -m benchmarks.index demo/store
	$(BIN)/python -m benchmarks.related_speed demo/store

dist: $(VENV)/.installed java ## Build what a cluster needs into dist/
	$(BIN)/python scripts/dist.py dist $(PINS)

java:
	@scripts/ensure-java

clean: ## Remove the demo, the builds and the environments
	rm -rf demo dist .venv .venv-spark*

$(VENV)/.installed: pyproject.toml conf/pins/*.txt
	@test -n "$(PYTHON)" || { echo "citemill needs Python 3.11 or later. Install it, or set PYTHON."; exit 1; }
	"$(PYTHON)" -m venv $(VENV)
	$(BIN)/pip install --quiet $(PINS) --editable .
	touch $@

$(VENV)/.dev $(VENV)/.bench: $(VENV)/.%: $(VENV)/.installed
	$(BIN)/pip install --quiet $(PINS) --editable '.[$*]'
	$(BIN)/pip install --quiet $(PINS) --no-deps biolink-model  # the tests read only its schema
	touch $@

$(DEMO_DATA): scripts/demo_data.py | $(VENV)/.installed
	$(BIN)/python scripts/demo_data.py demo/data
