"""Moving files, updating rows and summing them, with preview, journal and verification."""

import json
import statistics
from pathlib import Path

from bench import MOVE_THE_PDFS, Home, Run, timed

ROUNDS = 3
ORDERS = """
CREATE TABLE orders (id INTEGER PRIMARY KEY, region TEXT, status TEXT, amount REAL, note TEXT);
WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < {rows})
INSERT INTO orders SELECT i, 'region ' || (i % 23), iif(i % 10 = 0, 'open', 'closed'), i % 9973 / 100.0, 'note ' || i FROM n;
"""
OPEN_ORDERS = {"in": "shop.orders", "where": [{"field": "status", "op": "=", "value": "open"}]}


def applied(run: Run, count: int) -> Run:
    assert json.loads(run.output)["applied"] == count, run.output[:500]
    return run


def bare_move(source: Path, target: Path) -> Run:
    return timed(["find", source, "-name", "*.pdf", "-exec", "mv", "-t", target, "{}", "+"])


def sql(database: Path, statement: str) -> Run:
    return timed(["sqlite3", database, statement])


def files(count: int, with_others: bool) -> dict[str, list[Run]]:
    runs: dict[str, list[Run]] = {}
    with Home() as home:
        home.add_files(2 * count)
        inbox, shelf, rules = home.root / "Inbox", home.root / "Shelf", home.root / "organize.yaml"
        for _ in range(ROUNDS):
            runs.setdefault("move", []).append(applied(home.run(MOVE_THE_PDFS, "--yes"), count))
            runs.setdefault("undo the move", []).append(applied(home.belay("undo", "--yes"), count))
            if with_others:
                runs.setdefault("find -exec mv", []).append(bare_move(inbox, shelf))
                bare_move(shelf, inbox)
        if with_others:
            rule = {"locations": str(inbox), "filters": [{"extension": "pdf"}], "actions": [{"move": f"{shelf}/"}]}
            rules.write_text(json.dumps({"rules": [rule]}))
            runs["organize"] = [timed(["organize", "run", rules, "--format", "errorsonly"])]
            assert len(list(shelf.iterdir())) == count
    return runs


def rows(count: int, with_others: bool) -> dict[str, list[Run]]:
    runs: dict[str, list[Run]] = {}
    with Home() as home:
        path = home.root / "shop.sqlite"
        sql(path, ORDERS.format(rows=10 * count))
        home.belay("add", "database", path)
        for _ in range(ROUNDS):
            update = home.run([("db.find", OPEN_ORDERS), ("db.update", {"set": {"status": "paid"}})], "--yes")
            runs.setdefault("update", []).append(applied(update, count))
            runs.setdefault("undo the update", []).append(applied(home.belay("undo", "--yes"), count))
            runs.setdefault("sum", []).append(
                home.run([("db.find", {"in": "shop.orders"}), ("rows.sum", {"field": "amount", "by": "region"})])
            )
            if with_others:
                runs.setdefault("bare UPDATE", []).append(
                    sql(path, "UPDATE orders SET status = 'paid' WHERE status = 'open'")
                )
                sql(path, "UPDATE orders SET status = 'open' WHERE status = 'paid'")
                runs.setdefault("bare query", []).append(
                    sql(path, "SELECT region, sum(amount) FROM orders GROUP BY region")
                )
    return runs


def median(runs: list[Run]) -> float:
    return statistics.median(run.seconds for run in runs)


def beside_the_bare_operation() -> None:
    runs = files(10_000, True) | rows(100_000, True)
    pairs = [("move", "find -exec mv"), ("undo the move", "find -exec mv"), ("organize", "move")]
    for one, other in pairs + [("update", "bare UPDATE"), ("undo the update", "bare UPDATE"), ("sum", "bare query")]:
        own, bare = median(runs[one]), median(runs[other])
        print(f"{one:16} {own:6.2f} s = {own / bare:5.1f} × {other} ({bare:.2f} s)", flush=True)


def ten_times_larger() -> None:
    small = files(10_000, False) | rows(100_000, False)
    for name, large in (files(100_000, False) | rows(1_000_000, False)).items():
        own, peak = median(large), max(run.megabytes for run in large)
        print(f"{name:16} {own:6.2f} s = {own / median(small[name]):5.1f} × the time, in {peak:.0f} MB", flush=True)
