"""What a column's name says about it."""

import re

from malbeot.text.normalise import normalise

_LANGUAGES = {
    "korean": "korean ko kor kr 한국어 한글 국문 한국말 우리말 국어 coreano coréen koreanisch 韓国語",
    "english": "english en eng us 영어 영문 inglés anglais englisch 英語",
    "japanese": "japanese ja jp jpn 일본어 日本語",
    "chinese": "chinese zh zho cmn 중국어 中文",
    "french": "french fr fra français 프랑스어",
    "german": "german de deu deutsch 독일어",
    "spanish": "spanish es spa español 스페인어",
    "russian": "russian ru rus 러시아어",
    "italian": "italian ita italiano 이탈리아어",
    "portuguese": "portuguese pt por português 포르투갈어",
    "vietnamese": "vietnamese vi vie 베트남어",
}
# In a name of several words, the role listed first wins: "Korean notes" is an aside, "Korean text" is Korean.
_NAMES = {
    "aside": "id no index label category topic tag tags note notes comment comments memo date author "
    "level url romanization romanisation pronunciation attribution license licence group style intent "
    "번호 순번 연번 분류 주제 태그 비고 메모 날짜 출처 발음 난이도 라벨 작성자",
    **_LANGUAGES,
    "second": "target tgt trg translation translated meaning back output a answer reply response completion "
    "bot assistant 번역 번역문 뜻 의미 해석 출력 답 답변 대답 응답 챗봇 봇",
    "first": "source src original front input q question prompt message query user human instruction "
    "원문 원본 입력 질문 메시지 사용자 발화",
    "text": "text sentence sentences phrase word words term b columns 문장 텍스트 표현 단어 내용",
}
_ROLES = {name: role for role, names in _NAMES.items() for name in names.split()}
_RANK = list(_NAMES)
_LONGEST_NAME = 40


def role_of(name: str) -> str | None:
    """A language, or "first", "second", "text" or "aside"; None unless every word of the name is known."""
    if len(name) > _LONGEST_NAME or name.rstrip().endswith(("?", "!")):
        return None
    spaced = re.sub("(?<=[a-z])(?=[A-Z])|(?<=[가-힣])(?=문장|번역|원문|단어)", " ", normalise(name))
    words = re.findall(r"[^\W\d_]+", spaced.casefold())
    if not words or not all(word in _ROLES for word in words):
        return None
    return min((_ROLES[word] for word in words), key=_RANK.index)


def language_named(name: str) -> str | None:
    return role if (role := role_of(name)) in _LANGUAGES else None


def named_pair(names: list[str], translating: bool) -> tuple[int, int] | None:
    """The two columns that the names single out."""
    roles = [role_of(name) for name in names]
    languages = [role for role in roles if role in _LANGUAGES]
    choices: list[tuple[str | None, ...]] = [("first", "second")]
    if translating:
        choices = [("korean", "english"), tuple(languages), *choices]
    for choice in choices:
        if len(choice) == 2 and all(roles.count(role) == 1 for role in choice):
            return roles.index(choice[0]), roles.index(choice[1])
    return None


def is_header(cells: list[str]) -> bool:
    """Names of two kinds are needed, since 한국어 beside Korean is a pair from a word list."""
    roles = [role_of(cell) for cell in cells if cell.strip()]
    kinds = set(roles) - {None}
    could_be_a_pair = len(roles) == 2 and kinds & {"aside", "text"} and kinds != {"text", "second"}
    return len(kinds) > 1 and not could_be_a_pair
