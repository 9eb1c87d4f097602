"""Malbeot's and ChatterBot's replies to held-out messages, shuffled for a blind judge, and the judge's totals.

    make .venv-chatterbot/.made
    python benchmarks/chat_replies.py write CORPUS FOLDER
    python benchmarks/chat_replies.py count FOLDER

In between, the judge reads FOLDER/blind.jsonl alone, and writes FOLDER/labels.tsv: each id, a tab, and 0 if the last
turn does not make sense, 1 if it is sensible, or 2 if it is also specific. Whoever writes training data must read
neither `benchmarks/chat/` nor FOLDER.
"""

import json
import random
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

from timing import ROOT, peer_command

from malbeot import Chatbot
from malbeot.decoding.settings import CHAT_DECODING
from malbeot.storage.database import Database
from malbeot.text.language import Language, detect_language
from malbeot.training.chat_corpus import ChatCorpus
from malbeot.training.recipe import read_recipe

HELD_OUT, CHAT = ROOT / "benchmarks/chat", ROOT / "checkpoints/chat"
LANGUAGES: tuple[Language, ...] = ("ko", "en")
Conversations = list[list[str]]
# The text of each reply, and whether it declines the message.
Replies = list[list[tuple[str, bool]]]


def held_out(language: Language) -> Conversations:
    """The user's turns. An opener is a conversation of one."""
    openers = (HELD_OUT / f"openers.{language}.txt").read_text("utf-8").splitlines()
    longer = (HELD_OUT / f"conversations.{language}.jsonl").read_text("utf-8").splitlines()
    return [[opener] for opener in openers] + [json.loads(line)["turns"] for line in longer]


def from_malbeot(conversations: Conversations) -> Replies:
    bot, found = Chatbot(decoding=CHAT_DECODING.but(seed=1), database=Database.open(private=True)), []
    for messages in conversations:
        bot.reset()
        replies = map(bot.reply, messages)
        found.append(
            [(reply.text, reply.origin.reason in ("not_understood", "declined")) for reply in replies]
        )
    return found


def from_chatterbot(conversations: Conversations, language: Language, corpus: Path, kept: Path) -> Replies:
    """It takes minutes, so its answers are kept for the next run."""
    if not kept.exists():
        pairs = ChatCorpus(read_recipe(CHAT / "recipe.toml"), [corpus, CHAT]).exchanges()
        request = json.dumps(
            [language, [p for p in pairs if detect_language(p[1]) == language], conversations]
        )
        command = peer_command("chatterbot", "chatterbot_replies")
        kept.write_text(subprocess.check_output(command, input=request, text=True))
    return [[(text, False) for text in texts] for texts in json.loads(kept.read_text())]


def write(corpus: Path, folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    rows = []
    for language in LANGUAGES:
        asked = held_out(language)
        peer = from_chatterbot(asked, language, corpus, folder / f"chatterbot.{language}.json")
        for name, answered in (("Malbeot", from_malbeot(asked)), ("ChatterBot", peer)):
            for messages, replies in zip(asked, answered, strict=True):
                group, turns = f"{name}, {language}, {'turns' if messages[1:] else 'openers'}", []
                for message, (reply, declined) in zip(messages, replies, strict=True):
                    turns = [*turns, message, reply]
                    rows.append((group, declined, turns))
    random.Random(0).shuffle(rows)
    (folder / "key.json").write_text(json.dumps(rows))
    blind = (
        json.dumps({"id": at, "turns": row[2]}, ensure_ascii=False) + "\n" for at, row in enumerate(rows)
    )
    (folder / "blind.jsonl").write_text("".join(blind), "utf-8")


def count(folder: Path) -> None:
    labels = dict(map(int, line.split()) for line in (folder / "labels.tsv").read_text().splitlines())
    groups = defaultdict(list)
    for at, (group, declined, turns) in enumerate(json.loads((folder / "key.json").read_text())):
        groups[group].append((0 if declined else labels[at], turns[-1], declined))
    for group, rows in sorted(groups.items()):
        marks, replies, declined = zip(*rows, strict=True)
        counts = {
            "sensible": sum(mark >= 1 for mark in marks),
            "specific": marks.count(2),
            "distinct": len(set(replies)),
            "declined": sum(declined),
        }
        print(
            f"{group} ({len(rows)}):", ", ".join(f"{name} {n / len(rows):.0%}" for name, n in counts.items())
        )


if __name__ == "__main__":
    {"write": write, "count": count}[sys.argv[1]](*map(Path, sys.argv[2:]))
