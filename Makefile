# `make run` starts the dashboard and `make test` runs the tests. Each first installs what it needs.
PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed
AS_ROOT := $(if $(filter 0,$(shell id -u)),,sudo)
# Tests start many processes, and each would compile the source again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test quick lint benchmark browser

run: $(INSTALLED)
	@$(BIN)/python app.py $(ARGS)

# Three processes fill two cores, since browser tests often wait.
test: $(INSTALLED) browser
	$(BIN)/python -m pytest -n 3 --dist worksteal $(ARGS)

quick: $(INSTALLED)
	$(BIN)/python -m pytest -n 2 -m "not slow" $(ARGS)

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

benchmark: $(INSTALLED) browser
	$(BIN)/python -m benchmarks $(ARGS)

$(INSTALLED): requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or newer is needed: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -r requirements.txt -e .
	@touch $@

browser:
	@if command -v chromedriver >/dev/null; then :; \
	elif command -v apt-get >/dev/null; then \
		$(AS_ROOT) apt-get update -qq && $(AS_ROOT) apt-get install -y -qq chromium chromium-driver fonts-liberation; \
	elif command -v dnf >/dev/null; then $(AS_ROOT) dnf install -y chromium chromedriver; \
	elif command -v brew >/dev/null; then brew install --cask google-chrome chromedriver; \
	else echo "Install Chromium or Chrome, and put chromedriver on the PATH." >&2; exit 1; fi
