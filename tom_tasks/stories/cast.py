"""The people of a story. Each mention, by name, role or pronoun, becomes @ and their number."""

import re
from collections.abc import Iterable

from tom_tasks.household.judgements import Score
from tom_tasks.stories import lexicon as lx
from tom_tasks.stories.judgements import femininity

_WORD = r"[^\W\d_][^\W_]*(?:-[^\W\d_]+|'(?!s\b)[^\W\d_]{3,})*"
_TITLES = {"dr": "doctor", "prof": "professor"}
_OWNER = r"(?:(?:the|an?|his|her|their|my|our) |(?<='s ))"
_ACTS = re.compile(
    rf" (?:\w+ly |then |later )?(?:(?:ask|tell|told)\w* [A-Z]|{lx.LEAVES}|{lx.ARRIVES}|{lx.SAYS}"
    rf"|{lx.SEES}|{lx.THINKS}|came back|went out"
    rf"|(?!{lx.HOLDS}|{lx.COPULA})(?:{lx.PUTS}|\w+ed) (?:it|them|(?:the|his|her"
    rf"|an?)(?: \w+){{1,2}})"
    rf" (?:back )?(?:to|from|{lx.WITHIN}) )"
)
_FOLLOWS_NAME = re.compile(
    r"'s |, (?:who|[A-Z])| and (?:[A-Z]|his|her|the)| (?:\w+ly |then |also )?(?:\w+(?:ed|s)\b"
    rf"|{lx.AUXILIARY}"
    rf"|{lx.GOES}|{lx.PUTS}|{lx.SEES}|{lx.SAYS}|{lx.THINKS}|{lx.FINDS}|knew|made|sat|ate|stole)"
)
_OPENS_CLAUSE = re.compile(
    r"(?:^|[,;:] |\b(?:and|but|so|then|while|when|as|after|before|once|because|though|later|now"
    r"|soon|night|day|morning|evening|noon|\w+ly) )$"
)
# After "her", these show it to be an object, and no possessive.
_AFTER_OBJECT = re.compile(
    rf" ?(?:$|[^\w ]|(?:{'|'.join(lx.FUNCTION_WORDS - {'back', 'first', 'last'})}|\w+ly|\w+ing"
    r"|know|leave|put|move|hide|take|go|come|back in)\b(?! (?:glasses|room|shoes|kit|basket)))"
)
_ELDERS = lx.words("mother father mum mom dad aunt uncle grandmother grandfather")
_YOUNGER = re.compile(r"\b(?:son|daughter|nephew|niece|grandson|granddaughter)\b")
_GROUP = re.compile(
    r"\b(?:(?P<others>(?:the )?others|the other (?:two|three)|everyone else|everybody else)"
    r"|(?P<all>every(?:one|body)|all (?:three|four|of them)|the (?:three|four) of them)"
    r"|(?P<neither>neither(?: of (?:the others|them)| (?!has|is|was|had|did)[a-z]+(?= \w+(?:s"
    r"|ed)\b))?)"
    r"|(?P<kin>the (?:two )?(?:children|kids|boys|girls|siblings|twins|sisters|brothers)(?!,))"
    r"|they|(?:both|each|the two) of them|both (?:boys|girls|children|kids|friends|men|women)"
    r"|^both(?: [a-z]+s\b)?|^the (?:two|pair|couple)(?= \w+ed))\b"
)


class Cast:
    def __init__(
        self, text: str, known: Iterable[str], nouns: Iterable[str], score: Score | None
    ) -> None:
        """`known` are names and roles that surely are people, and `nouns` surely are not."""
        self._nouns = {word for noun in nouns for word in noun.split()}
        self.names: list[str] = []
        self.has_guessed = False
        self._score = score
        self._aliases: dict[str, int] = {}
        self._roles: dict[str, int] = {}
        self._gender: dict[int, float] = {}  # above zero for "she"
        self._recent: list[int] = []  # the last subject, and then the others by their last mention
        self._group: list[int] = []
        listed = list(known)
        for name in listed:
            if not name.islower():
                self._add_name(name)
        self._find_names(text)
        self._find_roles(text, [name for name in listed if name.islower()])
        for name in listed:
            if self.person(name) is None:
                self._aliases[name] = self._new(name)
        self._pattern = self._mention_pattern()
        for own in re.finditer(
            r"@(\d+) (?:(?!told|gave|saw)[a-z]+ ){1,2}(his|her(?= \w)|himself|herself)\b(.*?)(?=@"
            r"|$)",
            self.named(text),
        ):
            if own[2] != "her" or not _AFTER_OBJECT.match(own[3]):
                self._gender.setdefault(int(own[1]), 2.0 if own[2].startswith("her") else -2.0)

    def person(self, name: str) -> int | None:
        role = name.lower().split()[-1]
        return self._aliases.get(name, self._roles.get(role))

    def mask(self, sentence: str) -> str:
        """In lower case, with those who act together as in @0+1. Call it in the story's order."""
        text = re.sub(
            r"(?:@\d+, )*@\d+(?:, and| and) @\d+(?!\d|'s)",
            self._joined,
            self.named(sentence).lower(),
        )
        pattern = rf"@[\d+]+|\b(?:he|she|him|her)\b|{_GROUP.pattern}"
        self._subjects: list[int] = []
        return re.sub(pattern, self._resolved, text)

    def pronoun(self, word: str, among: Iterable[int]) -> int | None:
        """The first whom it suits; or, where none is sure to, the first whom it may."""
        candidates, sign = list(among), 1 if word in ("she", "her") else -1
        if len(candidates) < 2:
            return next(iter(candidates), None)
        fits = [sign * self._femininity(person) - 0.4 * i for i, person in enumerate(candidates)]
        chosen = max(zip(fits, candidates, strict=True), key=lambda f: min(f[0], 0.8))[1]
        self._gender[chosen] = self._femininity(chosen) + sign
        return chosen

    def _femininity(self, person: int) -> float:
        if person not in self._gender:
            name, self.has_guessed = self.names[person], True
            guess = 0.4 if re.search(r"(?:a|ie|[^aeo]y|[lnrst]e|ah)$", name) else -0.1
            guess -= 0.5 * name.endswith("o")
            judged = femininity(self._score, name[:1].upper() + name[1:]) if self._score else guess
            self._gender[person] = max(-2.0, min(2.0, judged))
        return self._gender[person]

    def _new(self, name: str) -> int:
        self.names.append(name)
        return len(self.names) - 1

    def _add_name(self, name: str) -> None:
        *titles, last = name.split()
        lowered = [title.lower().rstrip(".") for title in titles]
        gender = next((g for g in map(_gender_of, lowered) if g), None)
        parts = sorted(_own_words(name))
        person = self._aliases.get(name)
        for part in parts if person is None else ():
            other = self._aliases.get(part)
            theirs = set() if other is None else _own_words(self.names[other])
            is_same = theirs and (theirs <= set(parts) or set(parts) <= theirs)
            person = other if is_same else person
        person = self._new(name) if person is None else person
        for alias in (name, *parts):
            self._aliases.setdefault(alias, person)
        for role in (*lowered, last.lower()):
            if role in lx.ROLES:
                self._roles.setdefault(_TITLES.get(role, role), person)
        if gender := gender or _gender_of(last.lower()):
            self._gender[person] = gender

    def _find_names(self, text: str) -> None:
        lower_case = set(re.findall(r"\b[a-z]+\b", text))
        for run in re.finditer(rf"(?<![\w'])(?:(?:Mr|Mrs|Ms|Dr|Prof)\. |{_WORD} ?)+", text):
            for name, start in _capitalised(run[0], run.start()):
                before, after = text[:start], text[start + len(name) :]
                opens = not re.search(r"[\w,;] $", before[-3:])
                first, _, rest = name.partition(" ")
                word = first.lower()
                is_common = word in lx.FUNCTION_WORDS or word in lower_case or word.endswith("ing")
                is_common = is_common or word in ("old", "little", "young", "poor", "early")
                is_adverb = word.endswith("ly") and len(word) > 5
                is_whole = (
                    word in lx.ROLES
                    or name in self._aliases
                    or f" {name}" in re.sub(r"[.!?] ", "", text)
                )
                if opens and rest and (is_common or is_adverb) and not is_whole:
                    name, opens = rest, False
                elif opens and word in lx.FUNCTION_WORDS and word not in ("will", "may"):
                    continue
                name = " ".join(w for w in name.split() if w.lower() not in lx.TIMES and w != "I")
                is_place = re.search(r"\b(?:in|at|to|for|from|into|the|an?) $", before[-6:], re.I)
                is_subject = _FOLLOWS_NAME.match(after) and not re.match(r" (?:is|are) in", after)
                is_clear = _FOLLOWS_NAME.match(after) and (is_subject or word not in lower_case)
                is_place = None if after.startswith(", who") else is_place
                if name and not is_place and (is_clear if opens else True):
                    self._add_name(name)

    def _find_roles(self, text: str, known: list[str]) -> None:
        lowered = {name.split()[-1] for name in known}
        for found in re.finditer(rf"\b{_OWNER}(?=((?:[a-z-]+ ){{0,2}}[a-z-]+))", text, re.I):
            phrase = found[1].split()
            for size, role in enumerate(phrase, start=1):
                if role in lx.FUNCTION_WORDS or not role.islower():
                    break
                after = text[found.end() + len(" ".join(phrase[:size])) :]
                opens = _is_subject(_sentence_so_far(text, found.start()))
                is_doer = opens and _ACTS.match(after) and not role.endswith(("ed", "ly"))
                named = re.match(rf", ({_WORD})(?:,| and)", after)
                is_named = named and named[1] in self._aliases and found[0].lower() != "the "
                is_likely = (role in lx.ROLES or is_doer or is_named) and role not in self._nouns
                is_modifier = size < len(phrase) and phrase[size] in lx.ROOMS
                if (role in lowered or is_likely) and not is_modifier:
                    self._add_role(role, text[: found.start()], after)
                    break

    def _add_role(self, role: str, before: str, after: str) -> None:
        apposed = re.match(rf"(?:,| named| called)? ({_WORD})", after)
        person = self._aliases.get(apposed[1]) if apposed and apposed[1].istitle() else None
        if person is not None and after.startswith(","):
            is_apposed = re.match(rf", {_WORD}[,.]", after) or re.search(r"and \w+ $", before + " ")
            person = person if is_apposed else None
        if named := re.search(rf"({_WORD}), $", before[-30:]):
            is_aside = after.startswith(",") and person is None
            person = self._aliases.get(named[1]) if is_aside else person
        if person is None and role in _ELDERS and _YOUNGER.search(before) and self.names:
            person = next(iter(self._roles.values())) if self._opens_with_role(before) else 0
        if role not in self._roles:
            self._roles[role] = self._new(f"the {role}") if person is None else person
        if gender := _gender_of(role):
            self._gender.setdefault(self._roles[role], gender)

    def _opens_with_role(self, text: str) -> bool:
        return bool(self._roles) and not any(name in text[:40] for name in self._aliases)

    def _mention_pattern(self) -> re.Pattern[str]:
        names = "|".join(map(re.escape, sorted(self._aliases, key=len, reverse=True))) or "(?!)"
        roles = "|".join(map(re.escape, self._roles)) or "(?!)"
        modifier = rf"(?:(?!(?:{'|'.join(lx.FUNCTION_WORDS)})\b)[a-z-]+ )?"
        role = (
            rf"(?i:{_OWNER}){modifier}(?P<role>{roles})(?![\w-]| room\b)" if self._roles else "(?!)"
        )
        return re.compile(rf"(?<![\w@])(?:{role}|(?:(?i:old|little|young) )??(?P<name>{names})\b)")

    def named(self, text: str) -> str:
        def number(found: re.Match[str]) -> str:
            name = found["name"]
            return f"@{self._aliases[name] if name else self._roles[found['role']]}"

        text = re.sub(r"(?:@\d+|\b[Tt]he \w+)'s (?=@)", "", self._pattern.sub(number, text))
        return re.sub(r"(@\d+)(?:,| named| called)? \1\b,?", r"\1", text)

    def _joined(self, found: re.Match[str]) -> str:
        before, after = found.string[: found.start()], found.string[found.end() :]
        is_object = not _is_subject(before) and not re.search(r"\b(?:with|that) $", before)
        if is_object and _FOLLOWS_NAME.match(after) and not after.startswith(","):
            return found[0]  # the last one opens the next clause
        if ", and" in found[0] and found[0].count("@") == 2:
            return found[0]
        return "@" + "+".join(re.findall(r"\d+", found[0]))

    def _resolved(self, found: re.Match[str]) -> str:
        word, after = found[0], found.string[found.end() :]
        if after.startswith("'s "):
            if word.startswith("@"):  # "Mei's shift ended, and she ..."
                subject = self._recent[:1] if found.start() else []
                owners = map(int, word[1:].split("+"))
                self._recent = list(dict.fromkeys([*subject, *owners, *self._recent]))
            return word
        is_subject = word in ("he", "she") or _is_subject(found.string[: found.start()])
        everyone = list(range(len(self.names)))
        if word.startswith("@"):
            people = list(map(int, word[1:].split("+")))
        elif word == "her" and not _AFTER_OBJECT.match(after):
            return word
        elif word in ("he", "she", "him", "her"):
            own = self._subjects if word in ("him", "her") else ()
            others = [person for person in self._recent if person not in own]
            person = self.pronoun(word, others or [p for p in everyone if p not in own])
            people = [] if person is None else [person]
        elif found["others"] or (found["neither"] and len(everyone) > 2 and "them" not in word):
            people = [person for person in everyone if person not in self._recent[:1]]
        elif found["kin"]:
            people = self._group
        elif word == "they" and re.match(
            r" (?:are|were|belong\w*) (?:now |still )?(?:in|on)", after
        ):
            people = [] if "%" in found.string or len(self._group) < 2 else self._group
        else:
            people = everyone if found["all"] else self._group or self._recent[:2]
        if not people:
            return word
        self._group = people if len(people) > 1 else self._group
        self._subjects = people if is_subject else self._subjects
        front = people if is_subject else [*self._recent[:1], *people]
        self._recent = list(dict.fromkeys([*front, *self._recent]))
        return "@" + "+".join(map(str, people)) + " not" * bool(found["neither"])


def _is_subject(before: str) -> bool:
    """Whether what follows these words of a sentence is likely to open a clause."""
    is_adverbial = re.fullmatch(rf"(?:{lx.WITHIN}|during|after|one|that|an) [^@,]*", before)
    is_object = re.search(
        r"\b(?:to|of|with|from|for|by|behind|at|on|in|\w+ed|(?!morning|evening)\w+ing) $", before
    )
    return bool(_OPENS_CLAUSE.search(before) or (is_adverbial and not is_object))


def _own_words(name: str) -> set[str]:
    return {word for word in name.split() if word.lower().rstrip(".") not in lx.ROLES}


def _gender_of(role: str) -> float:
    return 4.0 * ((role in lx.WOMEN) - (role in lx.MEN))


def _capitalised(run: str, offset: int) -> list[tuple[str, int]]:
    """Each unbroken series of capitalised words, and where it starts."""
    marked = re.sub(r"\S+", lambda w: w[0] if w[0][0].isupper() else "\0" * len(w[0]), run)
    return [(m[0], offset + m.start()) for m in re.finditer(r"[^\0 ]+(?: [^\0 ]+)*", marked)]


def _sentence_so_far(text: str, end: int) -> str:
    return re.split(r"[.!?]\"?\s+", text[max(end - 80, 0) : end])[-1].lower()
