#!/bin/sh
# Run a script with the first Python that is new enough, or with one that uv fetches.
for python in python3 python python3.14 python3.13 python3.12 python3.11; do
    if "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
        exec "$python" "$@"
    fi
done
if command -v uv >/dev/null; then
    exec uv run --quiet --no-project --python 3.12 python "$@"
fi
echo "Whisperwood needs Python 3.11 or newer, or uv. Neither is on the PATH." >&2
exit 1
