"""A preview of 100,000 effects and a history of 100,000 tasks, in the real window."""

import json
import shutil
import socket
import sqlite3
import subprocess
import time
import urllib.request
from typing import Any

from bench import MOVE_THE_PDFS, Home

COUNT = 100_000
# Clicks `arguments[0]`, and gives the milliseconds until `arguments[1]` has been drawn.
FIRST_SCREEN = """
const [button, sign, done] = arguments, start = performance.now();
document.querySelector(button).click();
const look = () => document.querySelector(sign) ? requestAnimationFrame(() => done(performance.now() - start)) : requestAnimationFrame(look);
requestAnimationFrame(look);
"""
# Scrolls 120 pixels a frame from the middle, and gives each frame's milliseconds.
SCROLLING = """
const [selector, done] = arguments, list = document.querySelector(selector), frames = [];
let last;
list.scrollTop = list.scrollHeight / 2;
const step = (now) => {
  if (last) frames.push(now - last);
  [last, list.scrollTop] = [now, list.scrollTop + 120];
  frames.length < 240 ? requestAnimationFrame(step) : done(frames);
};
setTimeout(() => requestAnimationFrame(step), 500);
"""
# The copies are not chained, which only `audit verify` would mind.
COPIES = f"""
CREATE TEMP TABLE n AS WITH RECURSIVE n(i) AS (SELECT 2 UNION ALL SELECT i + 1 FROM n WHERE i < {COUNT}) SELECT i FROM n;
INSERT INTO audit SELECT i, time, 't' || i, salt, json_set(content, '$.id', 't' || i), digest, hash FROM audit, n WHERE seq = 1;
INSERT INTO tasks (id, family, backward, status, entry, day, sort, places, words)
SELECT 't' || i, 't' || i, 0, status, i, date(day, '-' || (({COUNT} - i) / 100 + 1) || ' days'), sort, places, words FROM tasks, n WHERE seq = 1;
"""


def post(url: str, body: object) -> Any:
    request = urllib.request.Request(url, json.dumps(body).encode(), {"Content-Type": "application/json"})
    return json.load(urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request))["value"]


def run() -> None:
    with Home() as home, socket.socket() as free:
        home.add_files(2 * COUNT)
        home.run([("files.find", {"in": "Shelf"})])
        sqlite3.connect(home.root / "home/journal.sqlite").executescript(COPIES).connection.close()
        home.run(MOVE_THE_PDFS)
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
        free.close()
        env = {**home.env, "TAURI_WEBVIEW_AUTOMATION": "true", "BELAY_MODELS": str(home.root / "no-models")}
        driver = subprocess.Popen(
            ["WebKitWebDriver", "--host=127.0.0.1", f"--port={port}"], env=env, stderr=subprocess.DEVNULL
        )
        try:
            time.sleep(1)
            measure(f"http://127.0.0.1:{port}/session")
        finally:
            driver.terminate()


def measure(sessions: str) -> None:
    options: object = {"webkitgtk:browserOptions": {"binary": shutil.which("belay-desktop"), "args": []}}
    session = f"{sessions}/{post(sessions, {'capabilities': {'alwaysMatch': options}})['sessionId']}"

    def script(text: str, *arguments: str) -> Any:
        return post(f"{session}/execute/async", {"script": text, "args": arguments})

    time.sleep(3)
    history = script(FIRST_SCREEN, "nav button:nth-of-type(2)", ".timeline button")
    script(FIRST_SCREEN, ".timeline li:nth-child(3) button", ".detail article:not(:has(.scroller))")
    preview = script(FIRST_SCREEN, ".timeline li:nth-child(2) button", ".detail .scroller input")
    for name, first, selector in (("preview", preview, ".detail .scroller"), ("history", history, ".timeline")):
        frames = sorted(script(SCROLLING, selector))
        print(
            f"{name}: first screen {first:.0f} ms; frames while scrolling: median {frames[120]:.0f} ms, 95th percentile {frames[228]:.0f} ms"
        )
    urllib.request.urlopen(urllib.request.Request(session, method="DELETE"))
