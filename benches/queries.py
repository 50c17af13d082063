"""Questions on a million rows, beside the bare query and awk."""

import json
import statistics
from collections.abc import Callable

from bench import Home, Run, timed

ROUNDS = 7
PEOPLE = """
CREATE TABLE people (id INTEGER PRIMARY KEY, email TEXT, member INTEGER, town TEXT, joined TEXT, fee REAL);
WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 1000000)
INSERT INTO people SELECT i, 'Person' || (i * 7919 % 1000003) || '@example.com', i * 31 % 999983, 'Town ' || (i % 97),
  date('2020-01-01', (i % 1800) || ' days'), i % 9973 / 100.0 FROM n;
CREATE INDEX by_email ON people (email);
CREATE INDEX by_member ON people (member);
"""
LOOKUPS = {"by key": "id = 654321", "by number": "member = 424242", "by text": "email = 'Person77777@example.com'"}
SCANS = {
    "top towns": "SELECT town, count(*), sum(fee) FROM people GROUP BY town ORDER BY 3 DESC LIMIT 3",
    "above average": "SELECT count(*) FROM people WHERE fee > (SELECT avg(fee) FROM people)",
}


def middle(work: Callable[[], Run]) -> Run:
    runs = [work() for _ in range(ROUNDS)]
    return Run(statistics.median(run.seconds for run in runs), max(run.megabytes for run in runs), runs[0].output)


def first_cell(run: Run) -> str:
    return str(json.loads(run.output)["tables"][0]["rows"][0][0])


def report(name: str, own: Run, bare: float, what: str) -> None:
    ratio = own.seconds / bare
    print(
        f"{name:16} {own.seconds:6.3f} s = {ratio:4.1f} × {what} ({bare:.3f} s), in {own.megabytes:.0f} MB", flush=True
    )


def run() -> None:
    with Home() as home:
        database, folder, plan = home.root / "club.sqlite", home.root / "Sheets", home.root / "plan.sql"
        sheet = folder / "people.csv"
        folder.mkdir()
        timed(["sqlite3", database, PEOPLE, ".headers on", ".mode csv", f".output {sheet}", "SELECT * FROM people"])
        home.belay("add", "database", database)
        home.belay("add", "folder", folder)

        def ask(notation: str) -> Run:
            plan.write_text(notation)
            return middle(lambda: home.belay("run", plan))

        def both(query: str) -> tuple[Run, Run]:
            own, bare = ask(query), middle(lambda: timed(["sqlite3", database, query]))
            assert bare.output.decode().startswith(first_cell(own)), query
            return own, bare

        start_up = middle(lambda: home.belay("list"))
        for name, condition in LOOKUPS.items():
            own, bare = both(f"SELECT * FROM people WHERE {condition}")
            report(f"lookup {name}", own, bare.seconds + start_up.seconds, "the bare query and start-up")
        for name, query in SCANS.items():
            own, bare = both(query)
            report(name, own, bare.seconds, "the bare query")
        own = ask("SELECT sum(fee) FROM 'Sheets/people.csv'")
        bare = middle(lambda: timed(["awk", "-F,", '{ total += $6 } END { printf "%.2f", total }', sheet]))
        assert first_cell(own) == bare.output.decode()
        report("CSV sum", own, bare.seconds, "awk")
