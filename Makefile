# `make run` and `make test` do all the set-up that they need.

PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --no-deps
LOCK := uv pip compile --quiet --universal --python-version 3.10 --generate-hashes --no-header --no-annotate

export ROS_AUTOMATIC_DISCOVERY_RANGE := LOCALHOST

# A sourced ROS 2 is used as it is. Without one, rclpy comes from wheels.
ifdef AMENT_PREFIX_PATH
VENV := .venv/.with-ros-$(ROS_DISTRO)
VENV_FLAGS := --system-site-packages
else
VENV := .venv/.with-wheels
ROS_WHEELS := -r requirements/ros.txt
endif

# With nothing to watch, the tour need not take its real time.
ifeq ($(DISPLAY),)
ARGS ?= --speed 10
endif

.PHONY: run test lint bench validation setup lock libraries test-libraries

run: libraries $(VENV)
	$(BIN)/usv-sim run $(ARGS)

test: test-libraries .venv/.dev
	$(BIN)/python -m pytest --numprocesses 2 --dist worksteal

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: test-libraries .venv/.dev
	$(BIN)/python -m benchmarks $(BENCH)

validation: $(VENV)
	$(BIN)/python scripts/validation.py

setup: .venv/.dev

libraries:
	@scripts/system_libraries.sh run

test-libraries:
	@scripts/system_libraries.sh test

$(VENV): requirements/run.txt requirements/ros.txt setup.py
	@echo "Building .venv; this takes a minute or two."
	$(PYTHON) -m venv --clear $(VENV_FLAGS) .venv
	$(PIP) --require-hashes -r requirements/run.txt $(ROS_WHEELS)
	$(PIP) --no-build-isolation --editable .
	touch $@

.venv/.dev: requirements/dev.txt $(VENV)
	$(PIP) --require-hashes -r requirements/dev.txt
	touch $@

# Needs uv.
lock:
	$(LOCK) requirements/dev.in -o requirements/dev.txt
	$(LOCK) requirements/run.in -c requirements/dev.txt -o requirements/run.txt
	$(LOCK) requirements/ros.in -c requirements/dev.txt -o requirements/ros.txt
