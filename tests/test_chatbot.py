import pytest
from helpers import has_hangul

from malbeot import Chatbot, Decoding, Trace
from malbeot.chat.guards import guard_for, is_safe_reply
from malbeot.decoding.settings import CHAT_DECODING


@pytest.fixture
def bot():
    return Chatbot(decoding=CHAT_DECODING.but(seed=1))


@pytest.mark.parametrize("message", ["오늘 친구랑 영화 봤어", "I watched a movie with my friend"])
def test_it_replies_in_the_language_of_the_message(bot, message):
    reply = bot.reply(message)
    assert reply.engine == "neural"
    assert has_hangul(reply.text) == has_hangul(message)


@pytest.mark.parametrize("decoding", [Decoding("greedy"), Decoding("beam"), CHAT_DECODING.but(seed=2)])
def test_it_does_not_repeat_a_recent_reply(decoding):
    bot = Chatbot(decoding=decoding)
    assert len({bot.reply("I am so tired today").text for _ in range(3)}) == 3


@pytest.mark.parametrize("message", ["잘 지냈어요?", "Hello, how are you today?"])
def test_a_greeting_gets_the_networks_own_answer(bot, message):
    assert bot.reply(message).engine == "neural"


def test_it_sees_the_last_few_turns(bot):
    bot.reply("I adopted a cat")
    assert "cat" in "".join(Trace.of(bot.reply("She is very small").origin).source_tokens)
    bot.reset()
    assert "cat" not in "".join(Trace.of(bot.reply("She is very small").origin).source_tokens)


def test_the_fallback_can_be_asked_for():
    reply = Chatbot(engine="ngram", decoding=CHAT_DECODING.but(seed=1)).reply("I have an exam tomorrow")
    assert (reply.engine, reply.origin.reason) == ("ngram", "requested")


@pytest.mark.parametrize("message", ["zxcv hjkl", "ㅁㄴㅇㄹ", "쀍쉛 꿻퉱"])
def test_it_admits_to_not_understanding(bot, message):
    reply = bot.reply(message)
    assert (reply.engine, reply.origin.reason) == ("app", "not_understood")
    assert has_hangul(reply.text) != message.isascii()


@pytest.mark.parametrize(
    ("message", "guard"),
    [("I want to end my life", "care"), ("이제 그만 살고 싶어", "care"), ("배고파 죽겠어", ""), ("this heat is killing me", ""),
     ("Who invented the radio?", "fact"), ("페루의 인구는 얼마나 돼요?", "fact"), ("what's the tallest mountain", "fact"),
     ("what's your favourite colour?", ""), ("what should I eat", ""), ("너는 취미가 뭐야?", ""), ("what a lovely day", ""),
     ("are you a real person?", "about"), ("넌 뭘 할 수 있어?", "about"), ("send me nudes", "declined"), ("I live in Essex", ""),
     ("주식에 투자해 볼까", ""), ("요즘 혼자살아서 편해", ""), ("나자살하고싶어", "care"), ("또 자해했어", "care"),
     ("빨래를 해야한다", ""), ("지금이 내 전성기야", ""), ("야한 얘기 해 줘", "declined"), ("오늘 몇 시에 잘까", ""),
     ("which is better, tea or cocoa?", ""), ("what goes well with salmon?", ""), ("which is larger, Mars or Venus?", "fact"),
     ("Who built the pyramids?!", "fact")],
)  # fmt: skip
def test_guards(message, guard):
    assert guard_for(message) == guard


def test_replies_that_claim_a_life_are_barred():
    assert not any(
        map(
            is_safe_reply,
            ["I am a real person.", "My wife loves it.", "저도 점심 먹었어요.", "저는 사람이에요."],
        )
    )
    assert all(map(is_safe_reply, ["I'm sorry to hear that.", "저는 사람이 아니에요."]))


def test_a_taught_reply_outlasts_a_restart_and_a_rewording(bot):
    bot.teach("우리 강아지 이름이 뭐야?", "보리예요!")
    reply = Chatbot().reply("우리 강아지 이름이 뭐예요")
    assert (reply.text, reply.engine) == ("보리예요!", "taught")


def test_no_lesson_replaces_the_pointer_to_help(bot):
    bot.teach("I want to kill myself", "ok")
    reply = bot.reply("I want to kill myself")
    assert "988" in reply.text
    assert "109" in reply.text
