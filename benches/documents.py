"""Searching inside PDFs beside pdftotext, and how well the model reads receipts."""

import json
import random
import re
import tomllib
from collections import Counter
from pathlib import Path

from bench import Home, Step, timed
from papers import write_pdf, write_picture

PDFS = 2000
PAPERS = Path(__file__).parent / "papers"
FIELDS = {"date": "date", "supplier": "text", "total": "amount"}


def papers_in(name: str) -> list[dict[str, str]]:
    papers: list[dict[str, str]] = tomllib.loads((PAPERS / f"{name}.toml").read_text())["paper"]
    return papers


def index() -> None:
    chance = random.Random(1)
    texts = [paper["text"] for paper in papers_in("tuning")]
    with Home() as home:
        folder = home.root / "Papers"
        folder.mkdir()
        for number in range(PDFS):
            pages = "".join(chance.choices(texts, k=chance.randint(1, 10)))
            write_pdf(f"{pages}\nCase number X{number}X", folder / f"{number}.pdf")
        home.belay("add", "folder", folder)
        find: Step = ("files.find", {"where": [{"field": "content", "op": "contains", "value": "X1234X"}]})
        rank: Step = ("reading.search", {"about": "case X1234X"})
        bare = timed(["find", folder, "-name", "*.pdf", "-exec", "pdftotext", "{}", "-", ";"])
        first, later, ranked = home.run([find]), home.run([find]), home.run([("files.find", {}), rank])
        for run in (first, later, ranked):
            assert json.loads(run.output)["tables"][0]["rows"][0][0] == "1234.pdf"
        print(f"first search  {first.seconds:6.2f} s = {first.seconds / bare.seconds:.2f} × pdftotext")
        for name, run in (("later search", later), ("later ranking", ranked)):
            print(f"{name:13} {run.seconds:6.2f} s = 1/{first.seconds / run.seconds:.0f} of the first search", end="")
            print(f", 1/{bare.seconds / run.seconds:.0f} of pdftotext")


def verdict(field: str, found: object, wanted: str) -> str:
    """A supplier is right if it holds the label, whatever its case and marks: "Acme Ltd." for "Acme"."""
    if found is None or found == "":
        return "empty" if wanted else "right"
    if not wanted:
        return "wrong"
    if field == "total":
        return "right" if float(str(found)) == float(wanted) else "wrong"
    found, wanted = (re.sub(r"\W", "", str(text).casefold()) for text in (found, wanted))
    return "right" if wanted in found else "wrong"


def score(name: str) -> None:
    chance, papers = random.Random(1), papers_in(name)
    with Home() as home:
        folder = home.root / "Papers"
        folder.mkdir()
        for number, paper in enumerate(papers):
            if paper["form"] == "pdf":
                write_pdf(paper["text"], folder / f"{number}.pdf")
            else:
                write_picture(paper["text"], folder / f"{number}.{'pdf' if paper['form'] == 'scan' else 'jpg'}", chance)
        home.belay("add", "folder", folder)
        run = home.run([("files.find", {}), ("reading.extract", {"fields": FIELDS})])
    table = json.loads(run.output)["tables"][0]
    rows = {int(Path(row[0]).stem): dict(zip(table["columns"], row, strict=True)) for row in table["rows"]}
    counts: Counter[tuple[str, str]] = Counter()
    for number, paper in enumerate(papers):
        for field in FIELDS:
            found = rows.get(number, {}).get(field)
            result = verdict(field, found, paper[field])
            counts.update([(field, result), ("in all", result)])
            if result != "right" and name == "tuning":
                print(f"{number} {paper['form']}: {field} {found!r}, not {paper[field]!r}")
    for field in [*FIELDS, "in all"]:
        print(f"{field:9}", ", ".join(f"{counts[field, result]} {result}" for result in ("right", "empty", "wrong")))
    print(f"{run.seconds / len(papers):.1f} s a paper")
