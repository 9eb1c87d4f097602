"""The same pairs must come out of a file however it was saved."""

import csv
import gzip
import io
import json
import subprocess
import sys
import unicodedata
from itertools import zip_longest

import openpyxl
import pytest

from malbeot.errors import InputError
from malbeot.text.normalise import normalise
from malbeot.training.readers import read_pairs, read_table

PAIRS = [
    ("똠양꿍 주세요", "Tom yum, please"),
    ('그가 "안녕"이라고 했다.', 'He said "hi".'),
    ("네, 좋아요", "Yes; that is fine"),
    ("창문을 닫았어요.", "I closed the window."),
]


def read_dialogues(path, style=None, columns=None):
    table = read_table(path, "chat", columns, style=style)
    return [(list(turns), group) for turns, group in zip_longest(table.rows, table.groups)]


@pytest.fixture
def write(tmp_path):
    def write(text, name="data.txt", encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return write


def tsv(rows):
    return "".join("\t".join(row) + "\n" for row in rows)


def saved(rows, separator=",", **options):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, **options).writerows(rows)
    return text.getvalue()


def json_lines(values):
    return "".join(json.dumps(value, ensure_ascii=False) + "\n" for value in values)


SHAPES = {
    "clean": PAIRS,
    "English first": [(en, ko) for ko, en in PAIRS],
    "English header": [("Korean sentence", "English sentence"), *PAIRS],
    "Korean header": [("번역문", "원문"), *((en, ko) for ko, en in PAIRS)],
    "title": [("단어장, 3월",), (), ("", ""), ("한국어", "영어"), *PAIRS[:2], (), *PAIRS[2:], ("", "")],
    "title alone": [("여행 표현",), (), *PAIRS],
    "export details": [("Exported", "2024-03-05"), ("By", "Mina"), (), *PAIRS],
    "unknown header": [("left side", "right side"), *PAIRS],
    "joined files": [("ko", "en"), *PAIRS[:2], ("ko", "en"), *PAIRS[2:]],
    "named extras": [("비고", "영어", "한국어"), *((f"{ko} 메모", en, ko) for ko, en in PAIRS)],
    "numbered": [(str(at), ko, en, "") for at, (ko, en) in enumerate(PAIRS)],
    "credited": [(en, ko, f"Written by author {at}") for at, (ko, en) in enumerate(PAIRS)],
    "categories": [(f"s{at}", ("식당", "집")[at % 2], ko, en) for at, (ko, en) in enumerate(PAIRS)],
    "romanised": [
        (ko, sound, en) for (ko, en), sound in zip(PAIRS, ["ttom", "geu", "ne", "chang"], strict=True)
    ],
}


@pytest.mark.parametrize("rows", SHAPES.values(), ids=SHAPES)
def test_every_shape_in_every_format(rows, write, tmp_path):
    assert read_pairs(write(tsv(rows))) == PAIRS
    for separator in ",;\t":
        assert read_pairs(write(saved(rows, separator))) == PAIRS, separator
        assert read_pairs(write(saved(rows, separator, quoting=csv.QUOTE_ALL))) == PAIRS, separator
    workbook = openpyxl.Workbook()
    workbook.active.append(["A cover sheet"])
    sheet = workbook.create_sheet()
    for row in rows:
        sheet.append(row)
    workbook.save(tmp_path / "data.XLSX")
    assert read_pairs(tmp_path / "data.XLSX") == PAIRS


@pytest.mark.parametrize("encoding", ["cp949", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("count", [1, 4])
def test_encodings(encoding, count, write):
    assert read_pairs(write(tsv(PAIRS[:count]), encoding=encoding)) == PAIRS[:count]


@pytest.mark.parametrize(
    "text",
    [
        tsv(PAIRS).replace("\n", "\r"),
        tsv(PAIRS).replace("\n", "\r", 1),
        tsv(PAIRS).replace("Tom yum", "Tom\ryum").replace("창문을 ", "창문을\u2028"),
        unicodedata.normalize("NFD", tsv((en, ko) for ko, en in PAIRS)),
        "sep=;\n" + saved(PAIRS, ";"),
        saved([(ko.replace(" ", "\n"), en) for ko, en in PAIRS], "\t"),
        saved([(ko.replace(" ", "\n"), en) for ko, en in PAIRS]),
        json_lines({"id": at, "translation": {"en": en, "ko": ko}} for at, (ko, en) in enumerate(PAIRS)),
        json_lines({"x": en, "y": ko} for ko, en in PAIRS),
        json_lines({"turns": pair} for pair in PAIRS),
    ],
    ids=range(10),
)
def test_line_ends_and_other_spellings(text, write):
    assert read_pairs(write(text)) == PAIRS


@pytest.mark.parametrize(
    "pairs",
    [
        [('"가자', '"Let us go'), ("그래", "Sure"), ('좋아"', 'Good"')],
        [("가자", '"Let us go'), ('그래"', "Sure")],
        [('"가자."', '"Let us go."'), ("그래", "Sure")],
        [("한국어", "Korean"), ("영어", "English"), ("질문", "question")],
        [("TV", "television"), ("물", "water"), ("불", "fire")],
        [("Bonjour, Marie", "Hallo, Marie"), ("Oui, merci", "Ja, danke")],
    ],
)
def test_a_clean_tsv_comes_through_intact(pairs, write):
    assert read_pairs(write(tsv(pairs))) == pairs


def test_cells_are_normalised(write):
    cells = [" 가  나 ", "“ｈｉ”\u200b…", "가\x00나", "".join(map(chr, range(32, 127)))]
    assert read_pairs(write(tsv(("말", cell) for cell in cells)), "1,2") == [
        ("말", normalise(c)) for c in cells
    ]


def test_bad_rows_are_skipped_by_line_and_take_no_others_with_them(write):
    text = '물,water\n"두\n줄",two lines\n\n불,\n"열린 따옴표,open quote\n네, 좋아요,Yes\n흙,earth\n'
    table = read_table(write(text), "translate")
    assert [row[1] for row in table.rows] == ["water", "two lines", "open quote", "earth"]
    assert table.skipped == [5, 7]
    assert "4 pairs; skipped 2 (lines 5, 7)" in table.summary


def test_an_ambiguous_file_names_the_option_that_settles_it(write):
    path = write(tsv([("polite", "casual", "gloss"), *((ko, f"{ko} 응", en) for ko, en in PAIRS)]))
    with pytest.raises(InputError, match=r"3 columns.*--columns A,B"):
        read_pairs(path)
    assert read_pairs(path, "Gloss, polite") == read_pairs(path, "1,3") == PAIRS
    for wrong in ("1", "1,1", "0,2", "1,4", "polite,nope"):
        with pytest.raises(InputError, match="--columns"):
            read_pairs(path, wrong)


def test_aligned_files(write):
    korean = write("하나\r둘\n\n셋\u2028넷\n다섯\n\n", "a.ko")
    table = read_table(
        write("one two\r\nlost\r\nthree four\r\nfive", "a.en"), "translate", aligned_with=korean
    )
    assert table.rows == [("하나 둘", "one two"), ("셋 넷", "three four"), ("다섯", "five")]
    assert table.skipped == [2]
    with pytest.raises(InputError, match=r"has 2 lines.*has 5"):
        read_table(write("one\ntwo\n", "b.en"), "translate", aligned_with=korean)


@pytest.mark.parametrize(
    "value",
    [
        dict(PAIRS),
        {"version": 2, "data": [{"ko": korean, "en": english} for korean, english in PAIRS]},
        {"pairs": PAIRS},
    ],
)
def test_json_that_is_one_object(write, value):
    assert read_pairs(write(json.dumps(value, indent=2), "pairs.json")) == PAIRS


def test_json_of_a_single_row(write):
    assert read_pairs(write('{"en": "water", "ko": "물"}', "pairs.json")) == [("물", "water")]
    messages = [{"role": "user", "content": "안녕"}, {"role": "assistant", "content": "반가워요"}]
    assert read_dialogues(write(json.dumps({"messages": messages}))) == [(["안녕", "반가워요"], None)]


def test_a_header_of_an_expression_and_its_meaning(write):
    assert read_pairs(write(saved([("표현", "Meaning"), *PAIRS]))) == PAIRS


def test_a_gzipped_file_is_read_by_its_inner_name_and_within_the_limit(tmp_path, monkeypatch):
    path = tmp_path / "pairs.JSON.gz"
    packed = gzip.compress(json.dumps(PAIRS * 50).encode("utf-16"))
    path.write_bytes(packed)
    assert read_pairs(path) == PAIRS * 50
    monkeypatch.setattr("malbeot.limits.WHOLE_FILE_BYTES", 2 * len(packed))
    with pytest.raises(InputError, match="over the limit"):
        read_pairs(path)
    monkeypatch.undo()
    for damaged in (packed[:-20], b"plain text", packed[:12] + bytes(40) + packed[52:]):
        path.write_bytes(damaged)
        with pytest.raises(InputError, match="not a whole gzip file"):
            read_pairs(path)


def test_dialogues_from_json_lines(write):
    rows = [
        {"turns": ["안녕", "반가워요", "뭐\u2028해"], "group": 7, "style": "kind"},
        {"turns": ["안녕", "왜"], "style": "curt"},
        {"messages": [{"role": role, "content": role} for role in ("system", "user", "assistant")]},
        {"turns": ["혼잣말", None, "또"]},
    ]
    path = write(json_lines(rows) + '{"turns": ["cut', "chat.jsonl")
    assert read_dialogues(path, "kind") == [
        (["안녕", "반가워요", "뭐 해"], "7"),
        (["user", "assistant"], None),
    ]
    assert read_table(path, "chat").skipped == [4, 5]
    with pytest.raises(InputError, match="curt, kind"):
        read_dialogues(path, "witty")


def test_yaml_turns_stay_as_they_were_written(write):
    text = "conversations:\n- - Is it free?\n  - No\n  - 1.50\n  - Note: cash only\n- - alone\n"
    table = read_table(write(text, "shop.yml"), "chat")
    assert (table.rows, table.skipped) == ([("Is it free?", "No", "1.50", "Note: cash only")], [6])


@pytest.mark.parametrize(
    "text",
    [
        "Q,A,label\nhello,안녕하세요,0\nbye,잘 가요,1\n",
        "답변;질문\n안녕하세요;hello\n잘 가요;bye\n",
        "row,said,heard\n1,hello,안녕하세요\n2,bye,잘 가요\n",
        "hello\t안녕하세요\nbye\t잘 가요\n",
    ],
)
def test_a_chat_table_keeps_the_message_first(text, write):
    assert read_dialogues(write(text)) == [(["hello", "안녕하세요"], None), (["bye", "잘 가요"], None)]


def test_plain_text_keeps_its_layout(write):
    assert read_table(write("if (x)\r\n\r\n\ty,  z;\r\n"), "text").rows == [("if (x)",), ("",), ("\ty,  z;",)]


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.tsv", "", "no rows"),
        ("a.jsonl", "", "no rows"),
        ("a.csv", "ko,en\n", "no rows"),
        ("a.txt", "One.\nTwo, or so.\nThree.\nFour.\nFive.\n", "not look like a table"),
        ("a.xlsx", "not a zip", "not a readable workbook"),
        ("a.yml", "conversations:\n- - 'open\n", "not valid YAML at line"),
        ("a.jsonl", "[" * 5000, "no rows"),
    ],
    ids=range(7),
)
def test_a_useless_file_is_refused_in_one_line(name, text, cause, write):
    with pytest.raises(InputError, match=rf"{name}.*{cause}"):
        read_pairs(write(text, name))


def test_a_missing_file_is_refused(tmp_path):
    with pytest.raises(InputError, match="cannot be read"):
        read_pairs(tmp_path / "gone.tsv")


def test_importing_loads_nothing_heavy():
    check = (
        "import sys, malbeot.training.readers; assert not {'torch', 'yaml', 'openpyxl'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", check], check=True)
