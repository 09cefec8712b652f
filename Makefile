# Everything in Rust is built with --release: one profile, so that each crate is compiled once.
CARGO_FLAGS := --release --locked
TARGET := $(or $(CARGO_TARGET_DIR),target)
WEFT := $(TARGET)/release/weft
# Another cfg means other artefacts, so the models have a target directory of their own.
LOOM := RUSTFLAGS="--cfg loom" cargo test $(CARGO_FLAGS) --target-dir target/loom --package weft_sync --test models

.PHONY: run build v8 dist test test-install test-rust test-tools test-redis loom mutations soak valgrind bench lint lint-js lint-python lint-shell lint-rust

run: build
	$(WEFT) examples/mandelbrot.mjs

build: v8
	cargo build $(CARGO_FLAGS)

v8:
	@python3 tools/v8/provide.py

dist: build
	@tools/dist.sh $(WEFT) $(TARGET)/dist

test: test-tools mutations test-rust

test-rust: v8 node_modules/.package-lock.json
	cargo test $(CARGO_FLAGS) --workspace --no-fail-fast

test-tools:
	python3 -m unittest discover --start-directory tools/v8

# Needs redis-server, which the test starts on a free loopback port.
test-redis: build node_modules/.package-lock.json
	$(WEFT) tests/redis/jobs-outlive-their-process.mjs

# Builds all again, from what is committed.
test-install:
	tools/check_install.sh

loom:
	$(LOOM)

# Drops each step("name") of the protocols in turn. The models pass with none dropped, and with any
# dropped, those of its file must fail.
mutations: loom
	@steps=$$(cd ext/sync && grep -o 'step("[^"]*")' *.rs | sed -E 's/\.rs:step\("(.*)"\)/:\1/' | sort -u); \
	test -n "$$steps" || exit 1; \
	for step in $$steps; do \
	  if WEFT_MUTATION=$${step#*:} RUST_BACKTRACE=0 $(LOOM) -- $${step%:*}:: >/dev/null 2>&1; then \
	    echo "mutation $$step: no model fails"; survived=1; \
	  else echo "mutation $$step: caught"; fi; \
	done; test -z "$$survived"

# Another run: make soak ARGS="SECONDS SEED"
soak: build
	$(WEFT) --expose-gc tests/soak/run.mjs $(or $(ARGS),1200)
	$(WEFT) tests/soak/scale.mjs

valgrind: build
	tests/valgrind/run.sh $(WEFT)

# For options: make bench ARGS=--help
bench: build
	node benches/run.mjs --weft $(WEFT) $(ARGS)

lint: lint-js lint-python lint-shell lint-rust

lint-js: node_modules/.package-lock.json
	node_modules/typescript/bin/tsc
	node_modules/typescript/bin/tsc --project examples
	node_modules/.bin/oxlint
	node_modules/.bin/oxfmt --check

lint-python: .venv/installed
	.venv/bin/ruff check
	.venv/bin/ruff format --check
	.venv/bin/mypy

lint-shell: .venv/installed
	.venv/bin/shellcheck .ci/run tools/*.sh tests/valgrind/*.sh

lint-rust: v8
	cargo fmt --all --check
	cargo clippy $(CARGO_FLAGS) --workspace --all-targets -- --deny warnings

node_modules/.package-lock.json: package-lock.json
	npm ci

.venv/installed: tools/requirements.txt
	python3 -m venv .venv
	.venv/bin/pip install --quiet --disable-pip-version-check --requirement $<
	touch $@
