PYTHON ?= python3
VENV ?= .venv
export PATH := $(abspath $(VENV))/bin:$(PATH)

.PHONY: help setup demo test lint pytest molecule bench generate pins clean

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "%-10s %s\n", $$1, $$2 }' Makefile

$(VENV)/installed: pyproject.toml requirements/dev.txt tools/bootstrap.py
	@$(PYTHON) tools/bootstrap.py $(VENV)
	@touch $@

setup: $(VENV)/installed ## Install everything into .venv
	@python -m compileall -q plugins src

demo: setup ## Run the examples in a sandbox, or with CONTEXT=name in that cluster
	@python -m tools.demo $(if $(CONTEXT),--context '$(CONTEXT)')

test: lint ## Run every check
	python tools/in_sandbox.py $(MAKE) --no-print-directory pytest molecule

lint: setup ## Run ruff, mypy, import-linter and ansible-lint
	ruff check .
	ruff format --check .
	mypy
	PYTHONPATH=$(VENV)/collections lint-imports --no-cache
	ansible-lint --offline

pytest: setup
	pytest

molecule: setup ## Run the molecule scenarios, or with SCENARIO=name one of them
	python tools/in_sandbox.py molecule --base-config .config/molecule/config.yml test $(if $(SCENARIO),-s $(SCENARIO),--all)

bench: setup ## Measure the operator beside its peers
	python -m benchmarks $(ONLY)

generate: setup ## Rewrite the CRDs, watches.yaml and meta/runtime.yml from their sources
	python tools/generate.py

pins: setup ## Resolve the pinned dependencies again
	uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate \
		pyproject.toml --group dev --output-file requirements/dev.txt

clean: ## Remove the environment and caches
	rm -rf .venv* .*_cache .ansible .hypothesis dist
