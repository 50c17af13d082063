"""A temporary home, and the timing of one program."""

import json
import os
import subprocess
import tempfile
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

Step = tuple[str, Mapping[str, object]]


@dataclass
class Run:
    seconds: float
    megabytes: float
    output: bytes


def timed(command: Sequence[str | Path], env: Mapping[str, str] | None = None) -> Run:
    """The memory is the peak of the program or of any one child that it waited for."""
    os.sync()
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.PIPE, env=env)
    assert process.stdout
    output = process.stdout.read()
    _, status, usage = os.wait4(process.pid, 0)
    os.sync()
    if os.waitstatus_to_exitcode(status) not in (0, 3):
        raise RuntimeError(f"{command} failed: {output[:500]!r}")
    return Run(time.perf_counter() - start, usage.ru_maxrss * 1024 / 1e6, output)


class Home:
    def __enter__(self) -> Self:
        self.folder = tempfile.TemporaryDirectory()
        self.root = Path(self.folder.name)
        self.env = {**os.environ, "BELAY_HOME": str(self.root / "home"), "BELAY_PASSPHRASE": "unused"}
        return self

    def __exit__(self, *_: object) -> None:
        self.folder.cleanup()

    def belay(self, *arguments: str | Path) -> Run:
        return timed(["belay", *arguments, "--json"], self.env)

    def run(self, steps: Sequence[Step], *flags: str) -> Run:
        plan = self.root / "plan.json"
        plan.write_text(json.dumps({"steps": [{"skill": skill, "args": args} for skill, args in steps]}))
        return self.belay("run", plan, *flags)

    def add_files(self, count: int) -> None:
        """Every second file in Inbox is a PDF, and Shelf is empty."""
        for name in ("Inbox", "Shelf"):
            (self.root / name).mkdir()
            self.belay("add", "folder", self.root / name)
        for number in range(count):
            (self.root / "Inbox" / f"file-{number}.{'pdf' if number % 2 else 'txt'}").write_text(str(number))


MOVE_THE_PDFS: list[Step] = [
    ("files.find", {"in": "Inbox", "where": [{"field": "ext", "op": "=", "value": "pdf"}]}),
    ("files.move", {"to": "Shelf"}),
]
