PYTHON ?= python3
BIN := .venv/bin
FOLDERS := schemas plumbing checkout ecosystems sandbox history budget \
	stages machine forges golden cli
COMPILE := $(BIN)/python -m compileall -q -x 'cases|sample' $(FOLDERS)
HELD_OUT := $(addprefix golden/cases/,lendery parkade podsync rotaplan tollgate)
FITTED := $(filter-out $(HELD_OUT),$(wildcard golden/cases/*))
NODE_RUNNERS := $(wildcard $(addsuffix /package.json,$(addprefix tests/runners/,. newest versions/*)))
OLDEST_PYTEST := tests/runners/versions/oldest/site-packages

.PHONY: runners demo quick test lint docs picture eval fingerprint fit bench compiled test-live

# The demo needs none of the development tools, and does not wait for them.
demo: $(BIN)/whyred
	@$(COMPILE)
	$(BIN)/whyred demo --probe

quick: compiled
	$(BIN)/pytest -q -n auto -m 'not slow'

test: compiled
	$(BIN)/pytest -q -n auto --junitxml=build/tests.xml

# The tests that need these are skipped without them, and fail if REQUIRE_RUNNERS is set.
runners: $(NODE_RUNNERS:package.json=node_modules) $(OLDEST_PYTEST) tests/runners/tools

$(OLDEST_PYTEST): | .venv/installed
	$(BIN)/python -m pip install --quiet --target $@ pytest==7.0.1

tests/runners/tools:
	micromamba create --yes --quiet --prefix $(CURDIR)/$@ --channel conda-forge \
		go-nocgo gradle cargo-nextest

%/node_modules: %/package.json
	npm install --prefix $* --no-package-lock --no-audit --no-fund --silent
	touch $@

lint: .venv/installed
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/lint-imports --no-cache
	$(BIN)/pyright

docs: .venv/installed
	$(BIN)/python tests/support/generated.py

# Also needs Chromium.
picture: .venv/installed tests/runners/node_modules
	$(BIN)/python tests/support/picture.py

# Publishes the held-out applications alone, and checks the floors of both groups.
eval: .venv/installed
	$(BIN)/whyred eval $(HELD_OUT) --offline --ablate --out build/eval
	cp build/eval/eval.md build/eval/reliability.svg docs/evaluation/planted
	$(BIN)/python -m whyred.golden.floors held-out build/eval/eval.json
	$(BIN)/whyred eval $(FITTED) --offline --out build/eval-fitted >/dev/null
	$(BIN)/python -m whyred.golden.floors fitted build/eval-fitted/eval.json

# Records what the rules say about each golden case. A change to the record voids the calibration.
fingerprint: .venv/installed
	$(BIN)/python -m whyred.golden.fit.behaviour golden/cases

# REAL is a folder of cases from real projects, as `whyred backtest --out` fills it.
fit: .venv/installed
	$(BIN)/python -m whyred.golden.fit docs/evaluation/real $(or $(REAL),$(error set REAL)) $(FITTED)
	$(MAKE) eval docs

# ARGS chooses rows or a real project; `make bench ARGS=--help` lists them.
bench: compiled
	$(BIN)/python tests/bench/measure.py $(ARGS)

# For the many processes that may not write bytecode.
compiled: .venv/installed
	$(COMPILE)

$(BIN)/whyred: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable .

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@

# Needs micromamba, and downloads llama.cpp (1 GB) and a small model.
test-live: .venv/installed .live/llama .live/model.gguf
	$(BIN)/pytest -q -s tests/live/live_model.py

.live/llama:
	micromamba create --yes --quiet --prefix $(CURDIR)/$@ --channel conda-forge llama.cpp

.live/model.gguf:
	$(PYTHON) -m venv .live/convert
	.live/convert/bin/pip install --quiet gguf huggingface_hub ml_dtypes safetensors
	.live/convert/bin/python tests/live/convert.py HuggingFaceTB/SmolLM2-135M-Instruct $@
