#!/usr/bin/env bash
# Shows `route`, `check` and a repair on a scratch copy of examples/shop. `make demo` runs it.
set -euo pipefail

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export SAYSO_CACHE_DIR=$scratch/cache
cp -R "$(dirname "$0")/shop" "$scratch/shop"
cd "$scratch/shop"
git init --quiet

say() {
  printf '\n=== %s\n' "$1"
}

show() {
  printf '\n$ %s\n' "$1"
  eval "$1"
}

say "A small shop keeps its decisions in Markdown. A search for a task's words finds an outdated one."
show 'grep -r "bearer token" docs'

say "Sayso follows that decision to its successor, and gives an agent only what holds today."
show 'sayso route "refresh the bearer token"'

say "One link works on a Mac, and is dead on GitHub. Sayso finds it."
if show 'sayso check'; then
  echo "The check should have failed." >&2
  exit 1
fi

say "That fault has one right answer, so Sayso can repair it."
show 'sayso check --fix'

say "Next: run 'source .venv/bin/activate', and follow kb/tutorial.md or try a repository of your own."
