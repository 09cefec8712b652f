# Everything in Rust is built with --release: one profile, so that each crate is compiled once.

.PHONY: lint lint-js lint-python lint-rust

lint: lint-js lint-python lint-rust

lint-js: node_modules/.package-lock.json
	@status=0; node_modules/.bin/tsc || status=1; node_modules/.bin/oxlint || status=1; exit $$status

lint-python: .venv/installed
	.venv/bin/ruff check
	.venv/bin/ruff format --check
	.venv/bin/mypy

lint-rust:
	cargo fmt --all --check
	cargo clippy --release --locked --workspace --all-targets -- --deny warnings

node_modules/.package-lock.json: package-lock.json
	npm ci

.venv/installed: tools/requirements.txt
	python3 -m venv .venv
	.venv/bin/pip install --quiet --disable-pip-version-check --requirement $<
	touch $@
