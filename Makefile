# Each target does its own set-up, all of it inside .venv except the system's packages.
PYTHON ?= python3
BIN := .venv/bin
SUDO := $(if $(filter 0,$(shell id -u)),,sudo)
APT := $(SUDO) apt-get update -qq && $(SUDO) env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends

.PHONY: lesson test lint benchmarks pango browser

lesson: .venv/video
	$(BIN)/olsedu lesson -o out

test: .venv/dev browser
	$(BIN)/pytest -q -n auto --dist worksteal

lint: .venv/dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/lint-imports --no-cache
	$(BIN)/mypy

benchmarks: .venv/dev
	for script in benchmarks/*.py; do $(BIN)/python $$script || exit 1; done

$(BIN)/uv:
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q uv

.venv/video: pyproject.toml | $(BIN)/uv pango
	$(BIN)/uv pip install -q --compile-bytecode -p .venv -e ".[video]"
	touch $@

.venv/dev: pyproject.toml | $(BIN)/uv pango
	$(BIN)/uv pip install -q --compile-bytecode -p .venv -e ".[video,formats,dev]"
	touch $@

# Manim's text and drawing libraries compile against Pango and Cairo.
pango:
	@pkg-config --exists pangocairo 2>/dev/null || \
	if command -v apt-get >/dev/null; then $(APT) build-essential pkg-config libpango1.0-dev python3-dev python3-venv; \
	elif command -v dnf >/dev/null; then $(SUDO) dnf install -y gcc-c++ pkgconf pango-devel python3-devel; \
	else brew install pkgconf pango; fi

# The lesson page is tested in Chromium. Where there is none, that test skips.
browser:
	@command -v chromium >/dev/null || ! grep -qs '^ID=debian' /etc/os-release || { $(APT) chromium fonts-liberation; }
