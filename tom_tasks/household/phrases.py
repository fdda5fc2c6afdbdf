"""A sentence as noun phrases and the words between them. Any noun is taken as it comes."""

import re
from typing import NamedTuple

ORDINALS = (
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth".split()  # noqa: SIM905
)
_NUMBERS = "one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905


def words_of(text: str) -> frozenset[str]:
    return frozenset(text.split())


def forms_of(verbs: str) -> frozenset[str]:
    """The regular inflections of each verb, with some that do not exist."""
    forms = set()
    for verb in verbs.split():
        stems = verb, verb.removesuffix("e"), verb + verb[-1], verb.removesuffix("y") + "i"
        forms |= {verb, f"{verb}s", *(stem + end for stem in stems for end in ("es", "ed", "ing"))}
    return frozenset(forms)


INSIDE, ON_TOP = words_of("in inside within into"), words_of("on atop upon onto")
COPULAS = words_of("is are was were be being been")
LIES = forms_of(
    "rest sit lie stand wait hang place situate locate position arrange cook perch lean"
) | words_of("sat lay lying stood hung found kept set left seen tucked hidden")
HOLDS = forms_of(
    "hold contain house store feature display consist comprise include equip furnish stock fill"
    " adorn boast offer keep carry support showcase host accommodate load pack decorate"
) | words_of("has have had having held laden full home made")
_DEFINITE = words_of("the its his her their that this each")
_INDEFINITE = words_of("a an some several another many no")
_CONNECTIVES = words_of(
    """and or but while whereas with without of to towards toward from at for by near past through
    there here which where who it them both he she they i we you not then before after as so when
    until except empty nothing can will does do did out up over back again too once about next
    might may could would must only well straight find see along plus containing if whether""",
)
_ASIDES = re.compile(
    r",? *\b(?:from (?:the )?(?:left|right|top|bottom)(?: to (?:the )?(?:right|left|bottom|top))?"
    r"|on the (?:left|right)|however|meanwhile|in addition(?! to)|in (?:turn|succession|that order)"
    r"|one by one|following this|after that|at first|on the other hand)\b,?"
    r"|\b(?:also|currently|mostly|still|just|all|now|even|first of all|single|different)\b",
)
_REWORDINGS = (
    (r"n't\b", " not"),
    (r"\b(there|it|that|he|she)'s\b", r"\1 is"),
    (r"'ll\b", " will"),
    (r"\b(?:as well as|along with|together with|alongside)\b", "and"),
    (r"\bone of the\b|(?<!from )(?<!on )(?<!to )\bthe left(?:-hand)?(?= \w)", "the first"),
    (r"(?<!from )(?<!on )(?<!to )\bthe right(?:-hand)?(?= \w)", "the last"),
    (r"^next door,|(?<=\w) outside(?= ha[sd]| holds| contains)", ""),
    (r"^\w+ly,", ""),
    (r"\bthe latter\b", "which"),
    (r"\beach (?=contain|hold|ha[sv]|house|store)", ""),
    (r"\b(?:on top of)\b", "on"),
    (r"\binside of\b", "inside"),
    (r"\bin the direction of\b", "towards"),
    (r"\b(?:with the exception of|except for|apart from|aside from)\b", "except"),
    (r"\ba (?:couple|pair) of\b", "two"),
    (r"\ba (?:few|lot of)\b", "some"),
)


class Phrase(NamedTuple):
    noun: str  # empty in "the third" and "the other"
    determiner: str = ""
    number: int = 1
    ordinal: int | None = None  # from 0; -1 is the last

    @property
    def is_definite(self) -> bool:
        return self.determiner in _DEFINITE or self.ordinal is not None


Chunk = Phrase | str


def chunks(sentence: str, verbs: frozenset[str] = HOLDS | LIES) -> list[Chunk]:
    text = sentence.lower()
    for pattern, plain in _REWORDINGS:
        text = re.sub(pattern, plain, text)
    words = re.findall(r"[^\W_]+(?:[-'][^\W_]+)*|[,;:]", _ASIDES.sub(" ", text))
    stops = _CONNECTIVES | _DEFINITE | _INDEFINITE | INSIDE | ON_TOP | COPULAS | {",", ";", ":"}
    found: list[Chunk] = []
    at = 0
    while at < len(words):
        phrase, end = _phrase(words, at, stops, verbs)
        found.append(phrase or words[at])
        at = end if phrase else at + 1
    return _share_nouns(found)


def _phrase(
    words: list[str], at: int, stops: frozenset[str], verbs: frozenset[str]
) -> tuple[Phrase | None, int]:
    def word(index: int) -> str:
        return words[index] if index < len(words) else ""

    start, determiner, number, ordinal = at, "", 1, None
    if word(at) in _DEFINITE | _INDEFINITE:
        determiner, at = word(at), at + 1
    if (counted := _number(word(at))) is not None:
        number, at = counted, at + 1
    elif (ordinal := _ordinal(word(at))) is not None:
        at += 1 + (word(at + 1) in ("one", "ones"))
    run: list[str] = []
    while word(at) and _number(word(at)) is None and _ordinal(word(at)) is None:
        joins = word(at) == "of" and bool(run) and word(at + 1) not in stops | {""}
        joins |= word(at) == "back" and bool(determiner) and not run
        # Right after an article, a verb's spelling is a noun or an adjective: "the store".
        is_verb = word(at) in verbs and (bool(run) or at == start or ordinal is not None)
        is_adverb = word(at).endswith("ly") and len(word(at)) > 5 and not (at > start and not run)
        if not joins and (word(at) in stops or is_verb or is_adverb):
            break
        run.append(word(at))
        at += 1
    # An unknown verb: "the pantry conceals a jar", "a key dangles on the hook".
    governs = word(at) in _DEFINITE | _INDEFINITE or _number(word(at)) is not None
    is_singular = determiner in ("a", "an") and "of" not in run
    if len(run) > 1 and re.search(r"([^s]s|ed)$", run[-1]) and (governs or is_singular):
        run, at = run[:-1], at - 1
    if not run and ordinal is None:
        return None, at
    return Phrase(" ".join(run), determiner, number, ordinal), at


def _number(word: str) -> int | None:
    return int(word) if word.isdecimal() else _NUMBERS.index(word) + 1 if word in _NUMBERS else None


def _ordinal(word: str) -> int | None:
    if numbered := re.fullmatch(r"([1-9]\d?)(st|nd|rd|th)", word):
        return int(numbered[1]) - 1
    return ORDINALS.index(word) if word in ORDINALS else {"last": -1, "other": 1}.get(word)


def _share_nouns(found: list[Chunk]) -> list[Chunk]:
    """In "the first, second and fifth cabinets", each ordinal gets the noun."""
    noun = ""
    for index in reversed(range(len(found))):
        chunk = found[index]
        if isinstance(chunk, Phrase) and chunk.ordinal is not None:
            found[index] = chunk._replace(noun=chunk.noun or noun)
            noun = chunk.noun or noun
        elif chunk not in (",", "and"):
            noun = ""
    return found


def singular(noun: str) -> str:
    head, joint, rest = noun.partition(" of ")
    for ending, plain in (
        ("(ss|sh|ch|x|o)es", r"\1"),
        ("([lr])ves", r"\1f"),
        ("ives", "ife"),
        (r"(\w\w)ies", r"\1y"),
        ("([^su])s", r"\1"),
    ):
        if re.search(f"{ending}$", head):
            return re.sub(f"{ending}$", plain, head) + joint + rest
    return noun


def noun_key(noun: str) -> str:
    """The same for "dish bowls" and "dishbowl", or "salmon" and "piece of salmon"."""
    return re.sub(
        r"ie$", "y", re.sub(r"[\s-]", "", singular(noun.rpartition(" of ")[2]))
    ).removesuffix("e")


def may_name(said: str, noun: str) -> bool:
    """Whether one is the other with fewer words in front, as "table" and "kitchen table"."""
    short, long = sorted((said.split(), noun.split()), key=len)
    tails = (" ".join(long[start:]) for start in range(len(long)))
    return bool(short) and noun_key(" ".join(short)) in map(noun_key, tails)
