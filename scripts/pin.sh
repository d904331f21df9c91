#!/bin/sh
# Rewrite requirements/ from pyproject.toml, with uv. Options go to `uv pip compile`, as --upgrade does.
set -eu
cd "$(dirname "$0")/.."
pin() {
    uv pip compile --quiet --universal --python-version 3.11 --no-annotate --custom-compile-command scripts/pin.sh "$@"
}
pin pyproject.toml --all-extras --group dev --group slow --output-file requirements/check-all.txt "$@"
# PyTorch brings the GPU libraries that its own build needs, and a CPU build needs none.
grep -Ev '^(nvidia-|cuda-|triton)' requirements/check-all.txt > requirements/kept
mv requirements/kept requirements/check-all.txt
pin pyproject.toml --group dev --constraint requirements/check-all.txt --output-file requirements/check.txt
pin pyproject.toml --constraint requirements/check-all.txt --output-file requirements/play.txt
