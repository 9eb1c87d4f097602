PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test bench screenshots

run: .venv/.app
	@$(BIN)/malbeot

test: .venv/.dev build/typed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	cd build/typed && ../../$(BIN)/mypy --config-file ../../pyproject.toml -p malbeot
	$(BIN)/pytest -q

bench: .venv/.dev .venv-ctranslate/.made .venv-opennmt/.made .venv-kenlm/.made
	$(if $(CORPUS),,$(error Give the corpus folder: make bench CORPUS=FOLDER))
	for name in speed training_speed ngram_speed limit app_speed scale; do $(BIN)/python benchmarks/$$name.py $(CORPUS) || exit; done

# Each peer has its own environment, and is never a dependency.
.venv-ctranslate/.made:
	$(PYTHON) -m venv $(@D)
	$(@D)/bin/pip install --quiet ctranslate2
	@touch $@

# It asks for an older torch than it needs.
.venv-opennmt/.made:
	$(PYTHON) -m venv $(@D)
	$(@D)/bin/pip install --quiet --no-deps OpenNMT-py==3.5.1
	$(@D)/bin/pip install --quiet --no-warn-conflicts torch==2.13.0 configargparse ctranslate2 tensorboard 'pyonmttok<2' \
		pyyaml sacrebleu rapidfuzz pyahocorasick fasttext-wheel spacy six
	@touch $@

# It needs a C++ compiler, and is left out if it does not build.
.venv-kenlm/.made:
	$(PYTHON) -m venv $(@D)
	-$(@D)/bin/pip install --quiet kenlm
	@touch $@

# For benchmarks/chat_replies.py.
.venv-chatterbot/.made:
	$(PYTHON) -m venv $(@D)
	$(@D)/bin/pip install --quiet chatterbot==1.2.15
	$(@D)/bin/python -m spacy download en_core_web_sm
	@touch $@

screenshots: .venv/.app
	$(BIN)/python docs/screenshots.py

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.app: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet -e .
	@touch $@

.venv/.dev: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet torch==2.13.0 -e '.[train,dev]'
	@touch $@ .venv/.app

# mypy cannot follow setuptools' package-dir, so it reads the package through links.
build/typed: $(wildcard engine/*)
	@rm -rf $@ && mkdir -p $@/malbeot
	@for path in $(filter-out %/__pycache__,$^) tui checkpoints; do ln -s ../../../$$path $@/malbeot/; done
