DATA ?= ../shared/data
BIN := .venv/bin
TRAINING_BIN := .venv-training/bin
# uv finds or installs the interpreter of .python-version. If uv is not on PATH, it is installed into .venv-uv.
UV ?= $(or $(shell command -v uv),.venv-uv/bin/uv)
CONDA ?= $(shell command -v micromamba || command -v mamba || command -v conda)
INSTALL = $(UV) pip install --quiet --constraints constraints.txt
DEPENDENCY_FILES := pyproject.toml constraints.txt

.PHONY: constraints demo docs model test test-training test-wheel

demo: .venv/.installed
	$(BIN)/nomokg demo
	@echo "To have the nomokg command in this shell, run: . $(BIN)/activate"

test: .venv/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile

# Creates a conda environment with gensim and TensorFlow, which takes over 2 GB.
test-training: .venv-training/.installed
	$(TRAINING_BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile -m training

# Installs the wheel without extras into a new environment, and runs the demo and a build outside the checkout.
test-wheel: | $(UV)
	UV=$(abspath $(UV)) .ci/wheel

# Upgrades the pinned versions to the latest releases.
constraints: | $(UV)
	$(UV) pip compile --quiet --upgrade --universal --python-version $$(cat .python-version) --no-annotate \
	  --custom-compile-command "make constraints" --all-extras --group dev --group benchmark pyproject.toml -o constraints.txt

# Regenerates the reference pages that are derived from the source.
docs: .venv/.installed-dev
	$(BIN)/python docs/generate_reference.py

# Retrains the bundled model. The gazette issues of the validation split are excluded from its corpus.
model: .venv-training/.installed
	corpus=$$(mktemp -d) && trap 'rm -rf "$$corpus"' EXIT && \
	for years in 2000-2009 2010-2016 2017-2023; do \
	  tar -xJf "$(DATA)/gazette/text/fek-a-$$years.tar.xz" -C "$$corpus" || exit; done && \
	gzip -dc "$(DATA)/ner/el-gazette/validation.conll.gz" | \
	  awk '/^-DOCSTART-.FEK A / { printf "fek-a-%s-%03d\n", substr($$NF, 7), $$4 }' | \
	  while read -r issue; do find "$$corpus" -name "$$issue*" -delete; done && \
	$(TRAINING_BIN)/nomokg train embeddings "$$corpus" "$(DATA)/ner/el-gazette/train.conll.gz" -o "$$corpus/el.vec" && \
	$(TRAINING_BIN)/nomokg train ner "$(DATA)/ner/el-gazette/train.conll.gz" --partly-labelled --learn-held-out \
	  --related "$(DATA)/ner/el-news/train.conll.gz" --unlabelled "$$corpus" --vectors "$$corpus/el.vec" \
	  -o ner/models/el-gazette.onnx

.venv-uv/bin/uv:
	python3 -m venv .venv-uv
	.venv-uv/bin/pip install --quiet uv

# An environment of another Python version is replaced.
.venv/.created: .python-version | $(UV)
	$(UV) venv --quiet --clear --seed .venv
	touch $@

.venv/.installed: $(DEPENDENCY_FILES) .venv/.created
	$(INSTALL) --python $(BIN)/python --editable .
	touch $@

.venv/.installed-dev: $(DEPENDENCY_FILES) .venv/.created
	$(INSTALL) --python $(BIN)/python --editable . --group dev
	touch $@

.venv-training/.created: environment.yml
	@test -n "$(CONDA)" || { echo "Training needs micromamba, mamba or conda on PATH; see CONTRIBUTING.md." >&2; exit 1; }
	rm -rf .venv-training
	$(CONDA) env create --yes --quiet --prefix "$(CURDIR)/.venv-training" --file environment.yml
	touch $@

.venv-training/.installed: $(DEPENDENCY_FILES) .venv-training/.created | $(UV)
	$(INSTALL) --python $(TRAINING_BIN)/python --editable ".[multilingual,train]" --group test --group benchmark
	touch $@
