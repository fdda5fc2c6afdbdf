"""The things and places of a story. Each mention becomes % and its number."""

import re
from collections.abc import Iterable, Iterator

from tom_tasks.stories import lexicon as lx

_VERB = re.compile(
    rf"(?:{lx.HOLDS}|{lx.RESTS}|{lx.GOES}|{lx.PUTS}|{lx.SAYS}|\w\w+ed|\w{{3,}}ly|\w+ing|began|became"
    r"|fell|ends|rings|breaks|broke|knew|safe|unattended|open|shut|full|empty|home)$"
)
_PHRASE = re.compile(
    rf"(?<![\w@%#])(?:{lx.DETERMINER} |@\d+'s |that (?=[\w-]+ (?:is|are|was|were) ))"
    r"(?P<words>[^\W_][\w'-]*(?: [^\W_][\w'-]*){0,4})"
)
_PART = re.compile(
    r"\b(?:(?:the )?(?:bottom|back|top|middle|corner|depths|inside) of )(?=the|his|her)"
)
# These stand for what was last handled, unless the story has one of its own.
_WHICHEVER = lx.words("rest lot item object thing toy stone gift present treat snack device")
_POSSESSOR = re.compile(r"\bthe [\w-]+'s (?=\w)")


def key(name: str) -> str:
    return " ".join(name.lower().replace("_", " ").split())


class Nouns:
    def __init__(self, known: Iterable[str] = ()) -> None:
        """`known` are phrases that surely are things or places, with or without an article."""
        self.names = list(dict.fromkeys(known))
        self._numbers = {key(name): number for number, name in enumerate(self.names)}
        self._known = sorted(self._numbers, key=len, reverse=True)
        self._mentioned: list[int] = []  # the latest first
        bare = "|".join(re.escape(name).replace(r"\ ", "[ _]") for name in self._known)
        self._bare = re.compile(rf"(?<![\w@%#+'-])(?:{bare or '(?!)'})(?![\w'-])")

    def number(self, name: str) -> int | None:
        return self._numbers.get(key(name))

    def mask(self, text: str) -> str:
        text = re.sub(r"'s (?:location|position|place)\b", "", text)
        text, start, pieces = _POSSESSOR.sub("the ", _PART.sub("", text)), 0, []
        while found := _PHRASE.search(text, start):
            phrase = self._phrase(found["words"].split())
            end = found.start("words") + len(phrase)
            if not phrase or phrase.split()[-1] in lx.TIMES | lx.ABSTRACTIONS:
                pieces.append(text[start:end])
            else:
                is_new = not any(phrase in name.split() for name in self.names)
                is_same = phrase in _WHICHEVER and is_new and found[0].startswith("the")
                noun = "it" if is_same else f"%{self._resolve(phrase)}"
                opening = "that " * found[0].startswith("that ")
                pieces.append(f"{text[start : found.start()]}{opening}{noun}")
            start = end
        masked = "".join([*pieces, text[start:]])
        return self._bare.sub(lambda found: f"%{self._resolve(found[0])}", masked)

    def _phrase(self, words: list[str]) -> str:
        """As many of the words as make one noun phrase."""
        size = 0
        for skipped in range(min(3, len(words))):
            if skipped and words[skipped - 1] in lx.FUNCTION_WORDS:
                break
            for length in range(len(words) - skipped, 0, -1):
                if key(" ".join(words[skipped : skipped + length])) in self._known:
                    is_verb_before = skipped > 1 and _VERB.match(words[skipped - 1])
                    size = size if is_verb_before else max(size, skipped + length)
        is_known = size > 0
        for word in words[size:4]:
            is_modifier = not size and word in ("back", "first", "last", "one", "two", "three")
            if (word in lx.FUNCTION_WORDS and not is_modifier) or (size and _VERB.match(word)):
                break
            if size and ("_" in words[size - 1] or (is_known and word not in _HEADS)):
                break
            size += 1
        return " ".join(words[:size])

    def _resolve(self, phrase: str) -> int:
        number = self._numbers.get(key(phrase))
        if number is None:
            number = next(self._alike(phrase), None)
        if number is None:
            number = len(self.names)
            self.names.append(phrase)
            self._numbers[key(phrase)] = number
        self._mentioned = [number, *(other for other in self._mentioned if other != number)]
        return number

    def _alike(self, phrase: str) -> Iterator[int]:
        """ "The box" is the blue box of before, and "her old glasses" the glasses asked about."""
        said = phrase.split()
        if "_" in phrase or phrase in lx.ROOMS:
            return
        unmet = [n for n in range(len(self._known)) if n not in self._mentioned]
        for number in (*self._mentioned, *unmet):
            name = self.names[number].split()
            if name[-1].rstrip("s") == said[-1].rstrip("s") and (
                set(said[:-1]) <= set(name) or (number in unmet and set(name[:-1]) <= set(said))
            ):
                yield number


# These make a known noun a mere modifier, as in "the garden shed".
_HEADS = lx.ROOMS | lx.words("door table counter drawer shelf window box bag key camera floor")
