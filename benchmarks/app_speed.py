"""The app, from key to screen: python benchmarks/app_speed.py CORPUS"""

import os
import re
import statistics
import sys
import tempfile
import time
from pathlib import Path

from terminal import Terminal, pasted, running
from timing import MALBEOT, ratios

from malbeot import Translator
from malbeot.training.readers import read_pairs

EMPTY_APP = "from textual.app import App\nfrom textual.widgets import Label\nclass A(App):\n def compose(self): yield Label('Ready')\nA().run()"
IDLE_SECONDS = 5
CLEAR = "\x01\x7f"  # select all, delete


def report(name: str, times: list[float]) -> None:
    slow = statistics.quantiles(times, n=20, method="inclusive")[-1]
    print(f"{name}: median {statistics.median(times) * 1000:.0f} ms, 95% {slow * 1000:.0f} ms")


def first_screen(command: list[str], expected: str) -> float:
    with running(*command) as terminal:
        return terminal.until("", expected)


def processor_seconds(pid: int) -> float:
    user, system = Path(f"/proc/{pid}/stat").read_text().split()[13:15]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def typing(terminal: Terminal, texts: list[str]) -> list[float]:
    """The key that ends the last word of each text, wherever it brings a new word to the translation."""
    translator, times = Translator(), []
    for text in (text.rstrip(".?!") for text in texts):
        before, after = (translator.translate(typed).text for typed in (text[:-1], text))
        if new := [word for word in re.findall("[a-z]{3,}", after) if word not in before]:
            terminal.until(pasted(text[:-1]), "Back")
            times.append(terminal.until(text[-1], new[0]))
            terminal.until(CLEAR, "Type or paste")
    return times


def main(corpus: str) -> None:
    commands = ([MALBEOT], "Enter sends"), ([sys.executable, "-c", EMPTY_APP], "Ready")
    ours, empty = zip(*([first_screen(*each) for each in commands] for _ in range(7)), strict=True)
    report("first screen", ours)
    report(f"an empty Textual app, which we take {ratios(ours, empty)} as long as", empty)
    rows = [korean for korean, _ in read_pairs(Path(corpus, "translation/eval/tatoeba.dev.tsv"))]
    texts = rows[::20]
    with running(MALBEOT, "--tab", "translate") as terminal:
        terminal.until("", "Type or paste")
        terminal.rest(1)
        times = []
        for text, result in zip(texts, Translator().translate_many(texts), strict=True):
            times.append(terminal.until(pasted(text), re.escape(result.text[:20])))
            terminal.until(CLEAR, "Type or paste")
        report("a paste into the empty box", times)
        report("live translation", typing(terminal, rows[5::10]))
    with running(MALBEOT, "--tab", "inspect") as terminal:
        terminal.until("", "Type a sentence")
        terminal.until(pasted(texts[0]) + "\r", "1/")
        report("Inspector step", [terminal.until(key, "perplexity") for key in ["\x1b[C", "\x1b[D"] * 15])
    with running(MALBEOT) as terminal:
        terminal.until("", "Enter sends")
        terminal.rest(1)
        times = []
        for text in texts[:20]:
            terminal.until("\x0e" + pasted(text), re.escape(text[:4]))
            times.append(terminal.until("\r", "Malbeot ·|App notice"))
        report("chat reply", times)
        terminal.rest(1)
        before = processor_seconds(terminal.pid)
        time.sleep(IDLE_SECONDS)
        print(f"idle: {(processor_seconds(terminal.pid) - before) / IDLE_SECONDS:.1%} of a core")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as os.environ["MALBEOT_HOME"]:
        main(*sys.argv[1:])
