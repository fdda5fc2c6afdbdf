"""The thing that a story is about, for when no question names it."""

import re
from collections import Counter
from collections.abc import Iterable

from tom_tasks.stories import lexicon as lx
from tom_tasks.stories.changes import Topic
from tom_tasks.stories.legend import spelled_out

_WORD = rf"(?!(?:{'|'.join(lx.FUNCTION_WORDS)})\b)[a-z][\w-]*"
_PLACED = re.compile(
    rf"(?<!\bin )(?<!\bto )(?<!\bon )(?<!\bat )(?<!from )(?<!into )(?:\b{lx.DETERMINER}|'s) "
    rf"(?=(?P<thing>{_WORD}(?: (?!{lx.RESTS}|(?:go|goes|went)\b|\w+ed\b){_WORD})?) "
    rf"(?:(?:{lx.COPULA}|{lx.RESTS}|back) (?:\w+ )??)?(?:to|{lx.WITHIN}) {lx.DETERMINER})"
)


def guess_topic(story: str, people: Iterable[str] = ()) -> Topic:
    """The thing that is most often put somewhere."""
    text = spelled_out(story).lower()
    phrases = [found["thing"].split() for found in _PLACED.finditer(text)]
    others = lx.ROLES | lx.ROOMS | lx.TIMES | lx.ABSTRACTIONS | {"rest", "note"}
    heads = Counter(words[-1] for words in phrases if words[-1] not in others)
    if not heads:
        return Topic(people=tuple(people))
    head = max(heads, key=lambda word: (heads[word], text.count(word)))
    fullest = max((words for words in phrases if words[-1] == head), key=len)
    others_than_it = (name for name in people if name.removeprefix("the ") not in fullest)
    return Topic(" ".join(fullest), people=tuple(others_than_it))
