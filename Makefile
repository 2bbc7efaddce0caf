PYTHON ?= python3
ARGS ?=

.PHONY: all paper study test test-slurm test-conda test-deposit lint bench docs pictures example lock

all: .venv/.run
	@.venv/bin/rocequiv run $(ARGS)

paper: .venv/.run
	@.venv/bin/rocequiv run --preset paper $(ARGS)

study: .venv/.run
	@.venv/bin/rocequiv run --preset study -o results-study $(ARGS)

test: .venv/.dev
	.venv/bin/pytest -n auto --dist worksteal $(ARGS)

# Needs root and Debian's slurmctld, slurmd, slurm-client, munge and iproute2.
test-slurm: .venv-slurm/.run
	tests/slurm/local-cluster.sh run .venv-slurm/bin/pytest -m slurm tests/slurm tests/test_walkthroughs.py $(ARGS)

# Needs conda on the PATH.
test-conda: .venv/.dev
	.venv/bin/pytest -m conda tests/workflow $(ARGS)

# Needs a package index, from which a deposit is installed as its README says.
test-deposit: .venv/.dev
	.venv/bin/pytest -m installs tests/deposit $(ARGS)

lint: .venv/.dev
	.venv/bin/ruff check
	.venv/bin/ruff format --check
	.venv/bin/mypy
	.venv/bin/snakefmt --check Snakefile workflow
	.venv/bin/snakemake --lint

BENCHMARKS ?= pair_cost reading extraction small_run whole_run scaling million_rows study report redrawing \
	superclassifier calibration coverage_of_intervals weighted_calibration weighted_criteria sampling advice halves \
	study_coverage dry_run
bench: .venv/.dev
	@status=0; for name in $(BENCHMARKS); do \
		echo "== $$name"; .venv/bin/python benchmarks/$$name.py || status=1; \
	done; exit $$status

docs: .venv/.run
	.venv/bin/python -m rocequiv.measures.catalogue > docs/measures.md
	.venv/bin/python docs/reference.py > docs/reference.md
	.venv/bin/python -m rocequiv.settings.schema > workflow/schemas/config.schema.yaml

pictures: .venv/.run
	.venv/bin/python docs/pictures.py

# Needs WordNet 3.0, as in Debian's wordnet-base.
WORDNET ?= /usr/share/wordnet
example: .venv/.run
	.venv/bin/python data/build_example.py $(WORDNET)

# Needs uv.
COMPILE = uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate pyproject.toml
lock:
	$(COMPILE) --extra dev --output-file requirements/dev.lock
	$(COMPILE) --constraint requirements/dev.lock --output-file requirements/run.lock
	$(COMPILE) --constraint requirements/dev.lock --extra slurm --extra cluster --output-file requirements/slurm.lock

define environment
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "rocequiv needs Python 3.11 or later")'
	@echo "Installing into $(@D) ..."
	@$(PYTHON) -m venv $(@D)
	@$(@D)/bin/pip install --quiet --requirement $< $(1)
	@$(@D)/bin/pip install --quiet --no-deps --editable .
	@$(@D)/bin/python -m compileall -q src
	@touch $@
endef

.venv/.run: requirements/run.lock pyproject.toml
	$(call environment)

.venv/.dev: requirements/dev.lock .venv/.run
	@.venv/bin/pip install --quiet --requirement $<
	@touch $@

# The Slurm plugin looks for a controller at every Snakemake start, so it stays out of .venv.
.venv-slurm/.run: requirements/slurm.lock pyproject.toml
	$(call environment,--constraint requirements/dev.lock pytest filelock)
