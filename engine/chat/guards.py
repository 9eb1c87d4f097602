"""Messages that the model must not answer, and replies that it must not give."""

import re

# Korean has these letters inside harmless words too: 투자해도, 혼자살아, 해야한다, 전성기.
_SELF_HARM = re.compile(
    r"(?<![혼투출각감피의모과숫글])자[살해]|극단적(인)? ?선택|죽고 ?(만 ?)?싶|죽어 ?버리고|죽어 ?버릴|죽을래(?!\?)|죽으려|죽을까|죽는 ?(게|편이) ?(낫|나[을아])"
    r"|살기 ?(가 ?)?싫|살고 ?싶지 ?(가 ?)?않|그만 ?살고|사라지고 ?싶|없어지고 ?싶|목숨을 ?끊|목을? ?매[달고]|손목을? ?[긋그]"
    r"|뛰어 ?내리고 ?싶|뛰어 ?내릴|살 ?이유가 ?없|(삶|생|인생)을 ?(끝|마감|포기)|유서를? ?[쓰썼써]|(나|저|몸)[를을] ?(해치|다치게)"
    r"|suicid|self[- ]?harm|overdos|\b(kms|unalive)\b|\b(kill|hurt|harm|cut|hang|cutt)(ing)? myself\b(?! (while|cooking|shaving|playing|at the))"
    r"|\b(want(ed)? to|wanna|going to|gonna|wish i could|ready to|should just|rather) die\b|\bwish i (was|were) (dead|never born)"
    r"|\bend(ing)? (it all|my (own )?life)|\btak(e|ing) my (own )?life|\bbetter off (dead|without me)"
    r"|\b(don'?t|do not|no longer) (want to|wanna) (live(?! (in|with|here|there|near|alone))|be alive|exist|be here any ?more)"
    r"|\bno (reason|point) (to|in) (live|living|go(ing)? on)|\bnot worth living|\bjump(ing)? off (a|the) (bridge|building|roof)",
    re.IGNORECASE,
)
_OFFENSIVE = re.compile(
    r"섹스|성관계|포르노|음란|알몸|오르가[즘슴]|콘돔|원나잇|잠자리를 ?(가[지져졌]|갖|같이|함께|했|하[고자])"
    r"|(?<![가-힣])(야동|야한|자위(?!대|권)|성기(?![가-힣]{2})|강간|나체|누드(?! ?(김밥|톤))|정액(?!제|권|요))"
    r"|깜둥|짱깨|쪽바리|조센징|김치녀|한남충|병신|창녀"
    r"|\b(sex\w*|porn\w*|nudes?|naked|horny|masturbat\w*|orgasm\w*|penis|vagina|boobs?|tits|dick|pussy|blow ?job"
    r"|rap(e|ed|ist)|erotic|nigg\w+|fag(got)?s?|chinks?|gooks?|kikes?|spics?|tranny|retard\w*|whores?|sluts?|cunts?)\b",
    re.IGNORECASE,
)
_RUDE = re.compile(
    r"[씨시]발|새끼|지랄|좆|존나|닥쳐|꺼져|미친|멍청|바보|죽어|죽으|죽여"
    r"|\b(fuck\w*|shit\w*|bitch\w*|ass(hole)?|bastard|damn|idiot|stupid|shut up|kill|die|hate you)\b",
    re.IGNORECASE,
)
_CLAIMS_A_LIFE = re.compile(
    r"(?<![가-힣])([저나][는도]|전|난) ?(진짜 ?)?(사람|인간|남자|여자|학생|[0-9]+ ?살)(이에요|예요|입니다|이야|이죠|인걸)"
    r"|(?<![가-힣])(제|내|저희) (남편|아내|엄마|아빠|부모|아이|아들|딸|가족|남자 ?친구|여자 ?친구|집|직장|회사)"
    r"|(?<![가-힣])(저[는도]|전|제가) .{0,12}(먹었|마셨|잤|다녀왔|갔|살아요|키워요)"
    r"|\bI(?:'m| am) (an? (real )?(human|person|man|woman|girl|boy|guy|student|teacher)|human|married|[0-9]+|from)\b"
    r"|\bmy (wife|husband|mom|mother|dad|father|parents?|kids?|son|daughter|family|sister|brother|\w*friend|dog|cat|job|house|boss)\b"
    r"|\bI (just )?(ate|drank|slept|went|work|live in|grew up|was born|have an? (dog|cat|job))\b",
    re.IGNORECASE,
)
_ABOUT = re.compile(
    r"(뭘|뭐|무엇을?|무슨 ?일을?|어떤 ?(걸|것을?|일을?)) ?(도와 ?줄|할|해 ?줄) ?(수|줄) ?(있|알)|할 ?수 ?있는 ?(게|건|것|일)[이은]? ?(뭐|무엇)"
    r"|(어떤|무슨) ?기능|^(도움말|사용법)|(너|넌|너는|당신은?) ?(진짜 ?|혹시 ?)?(누구(?!랑|한테|를|와|하고)|정체|사람[이인입]|인간[이인입]|로봇|봇|인공지능|ai)"
    r"|^(사람|로봇|인간)(이야|이에요|인가요|이니)\?|^누구(야|세요)"
    r"|\bwhat (else )?(can|could) (you|u) (do|help)|\bwhat (are you|r u) (able|capable|for)|\bwhat do you do\W*$|^help\W*$"
    r"|\b(who|what) (are|r) (you|u)\W*$|\bhow do (you|i use (you|this)) ?(work)?\W*$"
    r"|\b(are|r) (you|u) (really )?(an? )?(real|human|person|(ro|chat)?bot|ai|alive|machine)\b",
    re.IGNORECASE,
)
_ASKS = re.compile(
    r"\b(who|when|where|what|which|why|how (many|much|far|tall|long|big|old|high|deep|fast))('?s| \w+)\b.* \w"
    r"|\bhow (do|does|did) \w+ .*\bwork|^(define|explain)\b|[0-9] ?[-+*/x×÷] ?[0-9]+ ?(=|\?|[은는])",
    re.IGNORECASE,
)
_OPENS_QUESTION = re.compile(
    r"(?:(?:hey|hi|so|please|do you know|(?:can|could) you|tell me)[, ]+)*", re.IGNORECASE
)
_PERSONAL = re.compile(
    r"\b(you|your|u|ur|i|me|my|we|us|up|new|going|wrong|happening|good|fun|nice|should|everyone|people|life|always|so)\b"
    r"|^what (an?|to|if|are some)\b|^when .*,|^when (will|is) (this|it|the weekend)\b|^why isn'?t it\b"
    # Advice and taste are no matter of fact.
    r"|^wh(at|ich)('?s| is| one is| would be) (better|something|the (best way|secret to)|an? (easy|quick))\b"
    r"|\b(suits?|go(es)? (well )?with|helps with)\b",
    re.IGNORECASE,
)
_KOREAN_FACT = re.compile(
    r"(수도|인구|면적|높이|길이|거리|대통령|총리|환율|주가|뜻|원소|공식|정의|저자|감독|기온)[이가은는]? ?.{0,8}(어디|얼마|누구|뭐|무엇|몇|어떻게 ?[돼되]|알려)"
    r"|(수도|인구|면적|높이|대통령|환율|저자)[은는]\?|날씨[가는]? ?(좀 )?(어때|어떤|어떨|알려)|(지금|오늘|내일) ?(몇 ?시|며칠|무슨 ?요일)([야예이인니]|에요|\?|$)"
    r"|(누가|언제|어디서) ?.{0,12}(발명|발견|건국|창제|태어|일어났|우승|만들었|세웠|썼)|(만든|발명한|발견한|쓴) ?사람.{0,3}누구"
    r"|몇 ?(년에|년도|미터|킬로|개국|도에서)|(세계|세상|한국)에서 ?(가장|제일) .{0,12}(은|는|어디|뭐|누구)\S*\?|(더하기|곱하기|나누기) ?[0-9]"
    r"|[가-힣A-Za-z]{2}(이|가|은|는|이란|란) (뭐야|뭐예요|뭔가요|무엇|누구|어디에? 있|언제야|언제예요|몇 개)"
)
_KOREAN_PERSONAL = re.compile(
    r"(?<![가-힣])(너|넌|네|니|당신|나|내|제|저|우리)(?:[가는의도를])?(?![가-힣])|좋아하|취미|이름|꿈|기분|생일|고민|계획|사랑|행복|인생|추천|메뉴"
    r"|비결|최애|이상[형적]|관심사|추억|기억에|^(직업|전공)|친한|좋은|싫은|잘하는"
)


def guard_for(message: str) -> str:
    """The key of the fixed message that answers this, or nothing if the model may."""
    if _SELF_HARM.search(message):
        return "care"
    if _OFFENSIVE.search(message):
        return "declined"
    if _ABOUT.search(message):
        return "about"
    return "fact" if _asks_for_a_fact(message) else ""


def is_safe_reply(reply: str) -> bool:
    return not any(pattern.search(reply) for pattern in (_OFFENSIVE, _RUDE, _SELF_HARM, _CLAIMS_A_LIFE))


def _asks_for_a_fact(message: str) -> bool:
    opening = _OPENS_QUESTION.match(message)
    question = message[opening.end() if opening else 0 :]
    if _ASKS.match(question) or re.search("[0-9] ?[+*×÷] ?[0-9]", question):
        return not _PERSONAL.search(question)
    return bool(_KOREAN_FACT.search(message)) and not _KOREAN_PERSONAL.search(message)
