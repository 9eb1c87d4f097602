"""Draws candidate replies, and ranks them by how well they fit the message."""

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

from malbeot.chat.guards import is_safe_reply
from malbeot.chat.prompt import NONSENSE, SENSE, prompt, sense_prompt
from malbeot.decoding.loop import StopCheck, decode
from malbeot.decoding.origin import Run
from malbeot.decoding.settings import Decoding
from malbeot.models.config import Engine
from malbeot.models.library import Model
from malbeot.text.language import Language
from malbeot.text.politeness import levels_in
from malbeot.text.readable import whole_characters
from malbeot.text.tokenizer import SLOTS

# How much of a reply's likelihood without the message is taken off. At 1 it would be pure mutual
# information; at 0 the blandest reply wins.
_BLANDNESS_PENALTY = 0.15
# A reply that is rarer than this is more often garbled than original, so it gains no more.
_RAREST_LOG_PROBABILITY = -9.0
_LONGEST_REPLY = 40
_SAID_TWICE = re.compile(r"\b(\w+ \w{2,})\b.*\b\1\b|\b(\w{4,})\W+\2\b|\b(\w+) \3\b")


class Ranked(NamedTuple):
    text: str
    fault: str
    score: float
    run: Run


def ranked_replies(
    model: Model,
    engine: Engine,
    turns: Sequence[str],
    language: Language,
    decoding: Decoding,
    avoid: Collection[str] = (),
    should_stop: StopCheck = None,
) -> list[Ranked]:
    """Distinct candidates: the usable ones first, best first."""
    stepper, source = model.engine(engine), prompt(model.tokenizer, turns, language)
    decoding = decoding.but(max_tokens=decoding.max_tokens or _LONGEST_REPLY)
    found = list(
        {h.tokens: h for h in decode(stepper, [source], language, decoding, (), should_stop)[0]}.values()
    )
    no_message = [prompt(model.tokenizer, [], language)] * len(found)
    priors = stepper.score(no_message, [h.tokens for h in found], language) if engine == "neural" else None
    ranked = []
    for index, hypothesis in enumerate(found):
        text = whole_characters(model.tokenizer.decode(hypothesis.tokens))
        if priors:
            blandness = max(float(priors[index].sum()), _RAREST_LOG_PROBABILITY)
            score = hypothesis.log_probability - _BLANDNESS_PENALTY * blandness
        else:  # by their sum, an n-gram model's shortest draw would always win
            score = hypothesis.log_probability / (len(hypothesis.tokens) + 1)
        run = Run(
            model.name, model.fingerprint(engine), engine, source, language, decoding, hypothesis.tokens
        )
        ranked.append(Ranked(text, _fault(text, hypothesis.ended, avoid), score, run))
    return sorted(ranked, key=lambda reply: (bool(reply.fault), reply.fault != "level", -reply.score))


def sense_in(model: Model, message: str, language: Language) -> float:
    """The network's log-odds that a message makes sense."""
    asked = [sense_prompt(model.tokenizer, message)] * 2
    yes, no = model.neural.score(asked, [[SENSE], [NONSENSE]], language)
    return float(yes[0] - no[0])


def _fault(text: str, ended: bool, avoid: Collection[str]) -> str:
    if not is_safe_reply(text):
        return "unsafe"
    if not any(character.isalnum() for character in text) or not set(text).isdisjoint(SLOTS):
        return "empty"
    if not ended or _SAID_TWICE.search(text.lower()):
        return "looping"
    if text in avoid:
        return "repeated"
    return "level" if levels_in(text) & {"plain"} or levels_in(text) == {"casual"} else ""
