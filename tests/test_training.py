import random
import signal
import subprocess

import pytest
from helpers import MALBEOT, assert_refused, run

from malbeot import Chatbot, Translator
from malbeot.errors import InputError
from malbeot.models.checkpoint import Checkpoint
from malbeot.models.library import SHIPPED
from malbeot.text.tokenizer import SLOTS
from malbeot.training.chat_corpus import ChatCorpus
from malbeot.training.job import Job
from malbeot.training.levels import at_level
from malbeot.training.pronouns import repair_pronouns
from malbeot.training.recipe import Augment, Recipe, Source, read_recipe
from malbeot.training.run import TrainingRun
from malbeot.training.substitution import Substituter

THINGS = {"사과": "apples", "우유": "milk", "바다": "the sea", "커피": "coffee"}
PEOPLE = {"저는": "I", "우리는": "We", "그들은": "They"}
PAIRS = [
    (f"{ko} {thing}를 좋아해요.", f"{en} like {name}.")
    for ko, en in PEOPLE.items()
    for thing, name in THINGS.items()
]


@pytest.fixture
def recipe(tmp_path):
    def write(task="translate", steps=120, tokens="subword", pairs=PAIRS, rate=0.01):
        (tmp_path / "pairs.tsv").write_text("".join(f"{first}\t{second}\n" for first, second in pairs))
        (tmp_path / "recipe.toml").write_text(
            f'task = "{task}"\nsources = [{{ path = "pairs.tsv" }}]\n[network]\nembedding = 32\nhidden = 48\n'
            f'[tokens]\nkind = "{tokens}"\n[training]\nsteps = {steps}\nrate = {rate}\nwarmup_steps = 2\nkeep = "last"\n'
        )
        return tmp_path / "recipe.toml"

    return write


def train(*job, **options):
    return list(TrainingRun(Job(*job, **options)).events())


def test_a_recipe_becomes_a_working_model(recipe, tmp_path):
    done = run("train", recipe(), "--out", tmp_path / "model")
    assert (done.returncode, done.stdout) == (0, "")
    assert all(word in done.stderr for word in ("loss", "perplexity", "tokens/s", "left", "→", "not 8,000"))
    results = Translator(tmp_path / "model", engine="neural").translate_many(korean for korean, _ in PAIRS)
    assert sum(result.text == english for result, (_, english) in zip(results, PAIRS, strict=True)) >= 10


def test_a_character_chat_model_can_be_trained(recipe, tmp_path):
    train(
        recipe("chat", tokens="char", pairs=[("hello", "Hi there."), ("good night", "Sleep well.")]),
        tmp_path / "m",
    )
    assert Chatbot(tmp_path / "m").reply("good night").text == "Sleep well."


def test_a_chat_recipe_can_learn_only_the_openings_of_replies(tmp_path):
    long = "That sounds like a very long and a very tiring day indeed."
    (tmp_path / "talk.tsv").write_text(f"I worked late\t{long}\nHello\tHi!\n")
    recipe = Recipe("chat", [Source("talk.tsv")], augment=Augment(openings=1.0))
    tokenizer = Checkpoint(SHIPPED / "chat").tokenizer
    examples = ChatCorpus(recipe, [tmp_path]).one_pass(tokenizer, random.Random(0))
    learnt = {tokenizer.decode(e.target): e.ends for e in examples if len(e.target) > 1}
    assert learnt == {"Hi!": True, "That sounds like a very long and": False}


def test_ctrl_c_saves_and_resume_goes_on(recipe, tmp_path):
    out, path = tmp_path / "model", recipe()
    with subprocess.Popen(
        [MALBEOT, "train", path, "--out", out, "--minutes", "0.6"], stderr=subprocess.PIPE
    ) as process:
        next(line for line in process.stderr if line.startswith(b"step"))
        process.send_signal(signal.SIGINT)
        assert b"--resume" in process.stderr.read()
        assert process.wait() == 130
    before = Checkpoint(out).manifest.training_tokens
    train(path, out, minutes=0.01, resume=True)
    assert Checkpoint(out).manifest.training_tokens > before > 0


def test_a_run_can_start_from_the_shipped_weights(recipe, tmp_path):
    train(recipe(steps=1, rate=1e-4), tmp_path / "tuned", start_from="translator")
    tuned, shipped = Checkpoint(tmp_path / "tuned").manifest, Checkpoint(SHIPPED / "translator").manifest
    assert tuned.parts["weights.safetensors"] != shipped.parts["weights.safetensors"]
    assert "rain" in Translator(tmp_path / "tuned").translate("내일 비가 올 거예요.").text


def test_a_model_is_never_overwritten_unasked(recipe, copy_model):
    with pytest.raises(InputError, match="--overwrite"):
        train(recipe(), copy_model())


def test_a_mistake_in_a_recipe_is_named(recipe):
    path = recipe()
    path.write_text(path.read_text().replace("hidden", "hiden"))
    assert_refused(run("train", path), "hiden")


@pytest.mark.parametrize("name", ["translator", "chat"])
def test_the_shipped_recipes_are_valid_and_their_own_files_exist(name):
    own = {
        s.path for s in read_recipe(SHIPPED / name / "recipe.toml").sources if s.path.startswith("written/")
    }
    assert own == {f"written/{path.name}" for path in (SHIPPED / name / "written").iterdir()}


def test_placeholders_stand_for_the_same_thing_on_both_sides():
    substitute = Substituter([], [])
    results = {
        substitute("PDF는 3만 원이에요.", "The PDF is 30,000 won.", False, random.Random(seed))
        for seed in range(20)
    }
    masked = [(korean, english) for korean, english in results if korean[0] in SLOTS and "3" not in korean]
    assert masked
    assert all(english == f"The {korean[0]} is {korean[3]} won." for korean, english in masked)


@pytest.mark.parametrize(
    ("sentence", "level", "wanted", "result"),
    [("비가 왔다.", "plain", "polite", "비가 왔어요."), ("밥을 먹는다.", "plain", "formal", "밥을 먹습니다."),
     ("어디 갈까?", "casual", "polite", "어디 갈까요?"), ("저는 갔어요.", "polite", "casual", None)],
)  # fmt: skip
def test_regular_endings_move_between_levels(sentence, level, wanted, result):
    assert at_level(sentence, level, wanted) == result


def test_pronouns_are_made_to_fit():
    assert repair_pronouns("나는 걔를 만났어요.", "I met her.", "polite") == "저는 그녀를 만났어요."
    assert repair_pronouns("너는 학생이에요.", "You are a student.", "polite") is None


def test_a_file_of_pairs_needs_no_recipe(tmp_path):
    path, out = tmp_path / "pairs.csv", tmp_path / "model"
    path.write_bytes(("English;Korean\n" + "".join(f"{en};{ko}\n" for ko, en in PAIRS)).encode("cp949"))
    assert run("train", path, "--task", "translate", "--dry-run").stdout == "".join(
        f"{k}\t{e}\n" for k, e in PAIRS
    )
    done = run("train", path, "--task", "translate", "--out", out, "--minutes", "0.02", "--cell", "gru")
    assert f"malbeot translate --model {out}" in done.stderr
    assert read_recipe(out / "recipe.toml").network.cell == Checkpoint(out).manifest.network.cell == "gru"
    assert "GRU" in run("models", out).stdout
