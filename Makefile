PYTHON ?= python3
VENV ?= .venv
STOCK_VENV = .venv-stock
CORE_VENVS = $(addprefix .venv-core-,2.18.18 2.19.15 2.20.10 2.21.6 2.22.0)
IMAGE ?= watchbill
RUNTIME ?= stock
CONTAINER_TOOL ?= docker
MOLECULE = molecule --base-config .config/molecule/config.yml test
UNIT = pytest -q -m "not cluster and not slow and not long and not stock_runtime"
FIRST_HALF = tests/pingdom tests/spinnaker
export PATH := $(abspath $(VENV))/bin:$(PATH)

.PHONY: help setup demo test first-lane second-lane test-long test-warm test-stock test-flux test-pod test-spinnaker test-pingdom lint sanity unit unit-first-half unit-second-half pytest molecule chaos fuzz soak bench image dist generate pins clean

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "%-15s %s\n", $$1, $$2 }' Makefile

$(VENV)/installed: pyproject.toml requirements/dev.txt tools/bootstrap.py
	@$(PYTHON) tools/bootstrap.py $(VENV)
	@touch $@

$(STOCK_VENV)/installed: $(VENV)/installed requirements/stock.txt
	@python tools/bootstrap.py $(STOCK_VENV) stock
	@touch $@

.venv-core-%/installed: $(VENV)/installed requirements/stock.txt
	@python tools/bootstrap.py $(@D) core $*
	@touch $@

setup: $(VENV)/installed ## Install everything into .venv
	@python -m compileall -q plugins src

demo: setup ## Run the examples in a sandbox, or with CONTEXT=name in that cluster
	@python -m tools.demo $(if $(CONTEXT),--context '$(CONTEXT)')

test: setup $(STOCK_VENV)/installed ## Run the linters, molecule, and all tests but the long scenarios
	@$(MAKE) --no-print-directory --jobs=2 first-lane second-lane

first-lane:
	python tools/in_sandbox.py sh -c 'pytest -m "cluster and not alone and not long and not stock_runtime" && $(MOLECULE) --all'

# Tests that need a cluster to themselves would double the wait, so they get one. This lane's output comes in one piece.
second-lane:
	@output=$$({ $(MAKE) --no-print-directory lint && \
		WATCHBILL_TEST_SANDBOX= pytest -m "(alone or not cluster) and not long and not stock_runtime"; } 2>&1); \
		status=$$?; printf '\n%s\n' "$$output"; exit $$status

test-long: setup $(STOCK_VENV)/installed ## Run the long scenarios, and a seeded part of the reliability campaign
	pytest -m "long and not stock_runtime"

test-warm: setup $(CORE_VENVS:=/installed) ## Compare warm workers with ansible-runner on each supported ansible-core. Needs Python 3.12 or 3.13
	WATCHBILL_TEST_ANSIBLE='$(CORE_VENVS)' pytest -m "not stock_runtime" tests/warm_runner

test-stock: setup $(STOCK_VENV)/installed ## Run the scenarios under the ansible-operator on PATH
	@command -v ansible-operator >/dev/null || { echo "No ansible-operator is on PATH, so nothing was tested." \
		"Get v1.42.3 from https://github.com/operator-framework/ansible-operator-plugins/releases" >&2; exit 1; }
	pytest -m stock_runtime

test-flux: setup ## Deliver resources with Flux's kustomize-controller, which must be on PATH
	@command -v kustomize-controller >/dev/null || { echo "No kustomize-controller is on PATH, so nothing was tested." \
		"It is Flux's: see https://github.com/fluxcd/kustomize-controller" >&2; exit 1; }
	pytest -v tests/flux

test-pod: setup ## As root, test the operator's image on a real node, or with CONTEXT=name IMAGE=name in that cluster
	WATCHBILL_TEST_CONTEXT='$(CONTEXT)' WATCHBILL_TEST_IMAGE='$(if $(filter file,$(origin IMAGE)),,$(IMAGE))' \
		pytest -m real_pod tests/pod

test-spinnaker: setup ## Run real Spinnaker services, with CONTEXT=name in that cluster, or as root from SPINNAKER_DIST=DIR
	WATCHBILL_TEST_CONTEXT='$(CONTEXT)' WATCHBILL_TEST_SPINNAKER_DIST='$(SPINNAKER_DIST)' \
		pytest --verbose tests/real_spinnaker

test-pingdom: setup ## Run the Pingdom contract tests on the real account of PINGDOM_API_TOKEN
	WATCHBILL_TEST_PINGDOM=account pytest tests/pingdom/contract

lint: setup ## Run ruff, mypy, import-linter, ansible-lint, galaxy-importer and the sanity checks
	ruff check .
	ruff format --check .
	mypy
	PYTHONPATH=$(VENV)/collections lint-imports --no-cache --no-logo
	ansible-lint --offline
	python tools/check_collection.py importer
	python tools/check_collection.py sanity

sanity: setup ## Run ansible-test's sanity checks that download nothing, or with ALL=1 every one
	python tools/check_collection.py $(if $(ALL),sanity-all,sanity)

unit: setup ## Run the tests that need no cluster and are quick
	@$(MAKE) --no-print-directory --jobs=2 unit-first-half unit-second-half

unit-first-half:
	$(UNIT) $(FIRST_HALF)

unit-second-half:
	$(UNIT) $(FIRST_HALF:%=--ignore=%)

pytest: setup $(STOCK_VENV)/installed
	pytest

molecule: setup ## Run the molecule scenarios, or with SCENARIO=name one of them
	python tools/in_sandbox.py $(MOLECULE) $(if $(SCENARIO),-s $(SCENARIO),--all)

chaos: setup $(STOCK_VENV)/installed ## Run the whole campaign of crashes, network faults, races and edits
	WATCHBILL_TEST_CAMPAIGN=full pytest tests/reliability tests/deletions $(if $(shell command -v ansible-operator),-m '')

fuzz: setup ## Feed the parsers random input, EXAMPLES=n of it each
	WATCHBILL_TEST_EXAMPLES=$(or $(EXAMPLES),20000) pytest tests/reliability/test_parsers.py --timeout=3600

soak: setup ## Churn 1,000 resources under faults for 10 minutes, and look for leaks
	python -m tests.reliability.soak

bench: setup $(STOCK_VENV)/installed ## Measure the operator beside its peers
	python -m benchmarks $(ONLY)

image: ## Build IMAGE, for RUNTIME=stock or RUNTIME=run
	$(CONTAINER_TOOL) build --target $(RUNTIME) --tag $(IMAGE) .

dist: setup ## Build the wheel and the collection's tarball into dist/
	hatchling build --target wheel
	ansible-galaxy collection build --force --output-path dist

generate: setup ## Rewrite the CRDs, watches.yaml, the charts, schemas and references from their sources
	python tools/generate.py
	python tools/references.py

pins: setup ## Resolve the pinned dependencies again
	uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate \
		pyproject.toml --group dev --output-file requirements/dev.txt
	uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate \
		pyproject.toml --group stock --excludes requirements/not-in-images.txt --output-file requirements/stock.txt

clean: ## Remove the environment and caches
	rm -rf .venv* .*_cache .ansible .hypothesis dist
