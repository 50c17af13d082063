"""Whole programs, timed beside the bare operation in the same run. `scripts/bench` starts it."""

import sys

import changes
import documents
import model
import queries
import window

PARTS = {
    "changes": changes.beside_the_bare_operation,
    "scale": changes.ten_times_larger,
    "queries": queries.run,
    "index": documents.index,
    "receipts": lambda: documents.score("set-aside"),
    "tuning-receipts": lambda: documents.score("tuning"),
    "model": model.run,
    "window": window.run,
}

for name in sys.argv[1:] or PARTS:
    print(f"\n{name}")
    PARTS[name]()
