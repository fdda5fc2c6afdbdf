"""Sentences and words of English prose."""

import re
import unicodedata
from collections.abc import Iterable

_PLAIN_PUNCTUATION = str.maketrans(
    "\u2018\u2019\u201c\u201d\u00a0\u202f", "''\"\"  ", "\u200b\ufeff"
)
_TITLE = re.compile(
    r"(?<![^\s\"(])(Mr|Mrs|Ms|Dr|Prof|St|Sr|Jr|Capt|Sgt|Lt|Rev|Mt|vs|e\.g|i\.e|[A-HJ-Z])\.$"
)
_SENTENCE_END = re.compile(r"[.!?…]+[\"')\]]*(?=\s|$)|[\u3002\uff01\uff1f]")
SPEAKER = re.compile(r"^(?P<speaker>[^\W\d_][\w.'-]*(?: [\w.'-]+){0,2}):\s")
_FUNCTION_WORDS = frozenset(
    """a about after again all an and any are as at be because been before being both but by can
    could did do does down for from had has have he her here him his how i if in into is it its me
    more most my no not now of off on one only or other our out over she should so some still than
    that the their them then there these they this those to too under up very was we were what when
    where which while who why will with would yes you your""".split()  # noqa: SIM905
)


def tidy(text: str) -> str:
    """One spelling for text that reads the same: accents, quotes, spaces and line ends."""
    text = unicodedata.normalize("NFC", text).translate(_PLAIN_PUNCTUATION)
    lines = (" ".join(line.split()) for line in text.splitlines())
    return "\n".join(line for line in lines if line)


def split_sentences(text: str) -> list[str]:
    """Quoted speech, and a speaker's whole turn in a transcript, stay in one piece."""
    passages = join_passages(tidy(text).splitlines()).splitlines()
    is_transcript = sum(bool(SPEAKER.match(passage)) for passage in passages) > 1
    return [
        sentence
        for passage in passages
        for sentence in ([passage] if is_transcript and SPEAKER.match(passage) else _split(passage))
    ]


def _split(passage: str) -> list[str]:
    quotes_pair_up = passage.count('"') % 2 == 0
    sentences, start = [], 0
    has_capitals = passage != passage.lower()
    for end in _SENTENCE_END.finditer(passage):
        sentence, following = passage[start : end.end()], passage[end.end() : end.end() + 2].strip()
        in_quotes = quotes_pair_up and sentence.count('"') % 2 == 1
        may_run_on = end[0] != "." or sentence.endswith(("a.m.", "p.m.", "etc."))
        runs_on = has_capitals and following[:1].islower() and may_run_on
        if not (in_quotes or runs_on or _TITLE.search(sentence)):
            sentences.append(sentence.strip())
            start = end.end()
    return [sentence for sentence in (*sentences, passage[start:].strip()) if sentence]


def content_words(text: str) -> set[str]:
    """Rough stems of the words that carry meaning."""
    words = re.findall(r"[^\W\d_]{2,}", text.lower())
    return {re.sub(r"(?<=...)(ing|ed|es|e|s)$", "", w) for w in words if w not in _FUNCTION_WORDS}


def as_sentence(text: str) -> str:
    text = text.strip()
    ending = "" if _SENTENCE_END.search(text[-3:]) else "."
    return text[:1].upper() + text[1:] + ending


def join_passages(passages: Iterable[str]) -> str:
    """Running prose, in which each speaker's turn starts a line."""
    return "".join(f"\n{text}" if SPEAKER.match(text) else f" {text}" for text in passages)[1:]
