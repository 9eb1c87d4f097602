"""The shipped language models: writing, scoring, and their place in the Inspector and the app."""

import json
import math

import pytest
from helpers import assert_refused, has_hangul, part, run
from hypothesis import given
from hypothesis import strategies as st
from journeys import opened

from malbeot import Decoding, Trace, Writer, score
from malbeot.models.library import load_model
from malbeot.text.normalise import as_written
from malbeot.text.readable import streamed
from malbeot.tui.inspector.views import VIEWS

SEEDED = Decoding("sample", seed=3, block_loops=False)
SAMPLES = {
    "shakespeare": "My lord, I pray you, speak no more of this.",
    "latex": "\\begin{proof}\nSuppose that $x \\in A$.",
    "c": "static int count (lua_State *L) {\n  return 0;\n}",
    "korean": "그는 아무 말도 하지 않고 밖으로 나갔다.",
}


@pytest.mark.parametrize("engine", ["neural", "ngram"])
def test_the_stream_the_text_and_the_trace_agree(engine):
    writer = Writer("korean", decoding=SEEDED, engine=engine)
    written = writer.write("  어느 날\n", 30)
    assert written.text.startswith("  어느 날\n")
    assert "".join(writer.stream("  어느 날\n", 30)) == written.text == Trace.of(written.origin).text
    assert [step.choice for step in Trace.of(written.origin)] == ["forced"] * 7 + ["draw"] * 30


def test_beam_search_writes_too():
    assert len(Writer(decoding=Decoding("beam")).write("Good ", 20).text) == 25


@given(st.text(st.sampled_from("가뷁닭ㅋ a\n\té🎉"), max_size=20), st.sampled_from(["translator", "korean"]))
def test_streamed_text_is_whole_and_keeps_its_layout(text, name):
    tokenizer, text = load_model(name).tokenizer, as_written(text)
    assert "".join(streamed(tokenizer, tokenizer.encode(text))) == text


@pytest.mark.parametrize("name", SAMPLES)
def test_each_model_is_the_best_at_its_own_kind_of_text(name):
    assert min(SAMPLES, key=lambda model: score(SAMPLES[name], model).nats_per_character) == name


def test_a_score_is_the_traces_and_follows_its_context():
    trace = Trace.of(Writer().write("", 1).origin).force("Good night")
    whole, end = score("Good night"), score("night", source="Good ")
    assert [token.surprisal for token in whole.tokens] == pytest.approx([step.surprisal for step in trace])
    assert whole.perplexity == pytest.approx(trace[-1].perplexity)
    assert end.tokens == whole.tokens[5:]


def test_a_translator_prefers_the_right_source():
    right, wrong = (
        score("I like apples.", "translator", source=s) for s in ("사과를 좋아해요.", "비가 와요.")
    )
    assert right.tokens[-1].token == "<end>"
    assert right.cross_entropy < wrong.cross_entropy / 2


def test_the_commands():
    assert has_hangul(run("write", "--length", "40", "그날").stdout[2:])
    assert (
        run("write", "--seed", "1", "--model", "c").stdout
        == run("write", "--seed", "1", "--model", "c").stdout
    )
    models = ["--model", "latex", "--model", "latex:ngram", "--model", "chat"]
    scores = [
        json.loads(line) for line in run("score", "--json", *models, stdin="So it is.\n").stdout.splitlines()
    ]
    assert [(each["model"], each["engine"]) for each in scores] == [
        ("latex", "neural"),
        ("latex", "ngram"),
        ("chat", "neural"),
    ]
    assert all(each["perplexity"] == pytest.approx(math.exp(each["cross_entropy"])) for each in scores)
    assert run("score", *models, "So").stdout.splitlines()[0].count("│") == 2
    assert run("write", "--length", "5", "-", stdin="KING:\nGo\n").stdout.startswith("KING:\nGo")
    assert_refused(run("write", "--length", "0"), "length")
    assert_refused(run("score", ""), "no text")


def test_without_its_weights_the_ngram_model_writes_and_says_why(copy_model):
    weights = part(copy_model("latex"), "weights")
    weights.unlink()
    done = run("write", "--model", weights.parent, "--length", "30")
    assert (done.returncode, len(done.stdout) >= 30, weights.name in done.stderr) == (0, True, True)


async def test_writing_in_the_app_opens_in_every_view():
    async with opened("write", size=(80, 24)) as user:
        await user.enter("[b]KING")
        assert user.app.pane.page.text.startswith("[b]KING")
        await user.press("ctrl+l")
        assert user.app.settings.writer_model != "shakespeare"
        written = user.app.pane.page.text
        await user.press("f4")
        assert user.app.pane.state.trace.text == written
        for view in VIEWS.values():
            assert view.draw(user.app.pane.state, 80, 20)


async def test_a_korean_opening_goes_to_the_korean_model():
    async with opened("write") as user:
        await user.enter("그 사람은")
        assert has_hangul(user.app.pane.page.text.removeprefix("그 사람은"))


async def test_a_run_is_started_watched_and_used_in_the_app(tmp_path):
    (tmp_path / "rhyme.txt").write_text("one small boat\nsails far away\n" * 500)
    async with opened("train", size=(80, 24)) as user:
        pane = user.app.pane
        await user.enter("absent.txt")
        assert "There is no file absent.txt" in user.screen
        pane.task_menu.value = "text"
        await user.press("ctrl+o")
        await user.enter("--minutes 0.08")
        await user.enter(str(tmp_path / "rhyme.txt"))
        assert "Saved as rhyme" in user.screen
        assert pane.loss.values[-1] < pane.loss.values[0]
        assert pane.gradient.values
        assert pane.perplexity.values
        await user.press("ctrl+r", "enter")
        assert user.app.pane.current_answer()[1].run.model.endswith("rhyme")
