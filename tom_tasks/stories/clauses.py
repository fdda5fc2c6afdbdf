"""A masked sentence as simple clauses, each with the people who are its subject."""

import re
from typing import NamedTuple

from tom_tasks.stories import lexicon as lx

PEOPLE = r"@[\d+]+"
_LINKS = lx.any_of(
    """and but so then while whilst when as after before once because since though although yet
    until who which whereas"""
)
_COORDINATING = ("", "and", "but", "so", "then", "yet")
_BOUNDARY = re.compile(
    rf"[,;:.!?()]+|\s[-\u2013\u2014]+\s|\u2014|\b(?={_LINKS})(?<!such )(?!as well|as if|as though)"
    rf"|\b(?=(?:with|without) {PEOPLE}(?:'s)? (?!in %))|\b(?=without (?:\w+ ){{0,2}}\w+ing\b)"
)
_OPENING = re.compile(rf"(?:(?P<link>{_LINKS}|with\b(?= @))\s*)+")
_SUBJECT = re.compile(rf"(?P<lead>[^@%]*?|(?:\w+ )+%\d+ )(?P<who>{PEOPLE})(?![\d']) ?")
_LEADS_TO_OBJECT = re.compile(
    rf"\b(?:to|of|with|without|for|from|at|by|behind|beside|{lx.SAYS}|{lx.SEES}|{lx.THINKS}|let"
    r"|ask\w*|sen[dt]s?|help\w*|show\w*|g[ai]ves?|kn[eo]ws?|\w{2,}ed|(?!morning"
    r"|evening)\w+ing)\b(?: that)? $"
)
_OPENS_WITH_VERB = re.compile(
    rf"(?:\w+ly )?(?:{lx.AUXILIARY}|{lx.PUTS}|{lx.SAYS}|{lx.SEES}|{lx.THINKS}|{lx.FINDS}|\w\w+ed\b)"
)
_RUN_ON = re.compile(
    rf"^((?:when|while|after|once|as soon as|as|before) {PEOPLE} [^,@]*?\w(?<!that)) "
    rf"(?={PEOPLE} (?:{_OPENS_WITH_VERB.pattern}|{lx.GOES}|\w+s %))"
)
_FRONTED_PLACE = re.compile(
    rf"^((?:in|into|inside|within|under) %\d+),? (there \w+ %\d+|{PEOPLE} \w+ %\d+)(\W*)$"
)
_INVERTED = re.compile(
    rf"^((?:out of|into|from|in|out|off)(?: %\d+)?) ({lx.GOES}|\w+ed) ({PEOPLE})"
)
_CLEFT = re.compile(rf"^(?:but )?what ({PEOPLE}) (?:does|do|did) not \w+,? (?:is|was) that ")
_TOLD_BY = re.compile(rf"({PEOPLE}) {lx.COPULA} (?:\w+ )?(?:told|informed) by (@\d+)")
_PASSIVE = re.compile(r"(?P<noun>%\d+|it) .*?(?P<verb>\w\w+(?:ed|en|t|ght))\b(?P<rest>.*)")
_FILLERS = re.compile(
    r"^(?:(?:then|also|both|all|each|now|just|soon|later|first|finally|however|too|has|have|had"
    r"|(?:quick|slow|careful|quiet|eventual|sudden|prompt|immediate|actual|brief)ly"
    r"|(?:decides?|decided|proceeds?|proceeded|chooses?|chose|happens?|happened) to) )+"
)


class Clause(NamedTuple):
    link: str  # the word that joins it to the one before
    who: tuple[int, ...]
    text: str  # what follows those people; without them, all of it


def people_in(text: str) -> tuple[int, ...]:
    groups = re.findall(PEOPLE, text)
    return tuple(dict.fromkeys(int(n) for group in groups for n in group[1:].split("+")))


def split_clauses(sentence: str) -> list[Clause]:
    sentence = re.sub(rf"(#\d+),? ({lx.SAYS}) ({PEOPLE})", r"\1, \3 \2", sentence)
    sentence = re.sub(r"^only \w+ (?:does|did) ", "", sentence)
    sentence = re.sub(rf"({lx.SAYS}(?: {PEOPLE})?), [^,@]+, that ", r"\1 that ", sentence)
    sentence = re.sub(
        r"(?: again)?, this time(?= (?:in)?to %| [io]n %)|(?<=with) only(?= @)", "", sentence
    )
    sentence = _TOLD_BY.sub(r"\2 told \1", sentence)
    sentence = _CLEFT.sub(r"unknown to \1, ", sentence)
    sentence = re.sub(r"\b(?:in|during) (@\d+)'s absence,? ", r"while \1 was away, ", sentence)
    sentence = _FRONTED_PLACE.sub(r"\2 \1\3", sentence)
    sentence = _INVERTED.sub(r"\3 \2 \1", sentence)
    sentence = re.sub(r"^if you \w+ ([^,]+), you (?:will |can )?\w+ (%\d+)", r"\2 is \1", sentence)
    sentence = _RUN_ON.sub(r"\1, ", sentence)
    clauses: list[Clause] = []
    main: tuple[int, ...] = ()
    link = ""
    for piece in filter(None, map(str.strip, _BOUNDARY.split(sentence))):
        if opening := _OPENING.match(piece):
            link, piece = opening["link"], piece[opening.end() :]
        if not piece:
            continue
        clause = simple_clause(piece, link)
        if not clause.who and not re.match(r"%\d|it\b|there\b|no ?(?:one|body)", piece):
            before = people_in(clauses[-1].text)[-1:] or clauses[-1].who if clauses else ()
            is_relative = link == "and" and clauses and clauses[-1].link == "who"
            goes_on = clauses[-1].who if is_relative and f", and {piece}" not in sentence else main
            clause = clause._replace(who=before if link == "who" else goes_on)
        elif (link in _COORDINATING and not piece.startswith("where ")) or not main:
            main = clause.who or main
        clauses.append(clause)
        link = ""
    # "Before leaving, Ann ..." has its subject in the next clause.
    for index in reversed(range(len(clauses) - 1)):
        if not clauses[index].who and re.match(r"\w+(?:ing|ed)\b|unaware", clauses[index].text):
            clauses[index] = clauses[index]._replace(who=clauses[index + 1].who)
    return clauses


def simple_clause(text: str, link: str = "") -> Clause:
    found = _SUBJECT.match(text)
    if found and not _LEADS_TO_OBJECT.search(found["lead"]):
        is_predicate = _OPENS_WITH_VERB.match(found["lead"])
        if not found["lead"] or not is_predicate:
            return Clause(link, people_in(found["who"]), _FILLERS.sub("", text[found.end() :]))
    doer = re.search(rf" ?\bby ({PEOPLE})", text)
    if doer and (passive := _PASSIVE.match(text.replace(doer[0], ""))):
        return Clause(link, people_in(doer[1]), "{verb} {noun}{rest}".format(**passive.groupdict()))
    return Clause(link, (), _FILLERS.sub("", text))
