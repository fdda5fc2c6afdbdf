"""Whom a question is about, what it asks of them, and each choice as a plain statement."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from tom_tasks.language.sentences import as_sentence, tidy

Topic = Literal["belief", "goal", "action", "other"]

BELIEVES = (
    r"(?:thinks?|thought|believe[sd]?|knows?|knew|suspect(?:s|ed)?|expect(?:s|ed)?|assume[sd]?"
    r"|suppose[sd]?|reckon(?:s|ed)?|imagine[sd]?|conclude[sd]?|reali[sz]e[sd]?|fear(?:s|ed)?"
    r"|guess(?:es|ed)?|presume[sd]?|doubt(?:s|ed)?|consider(?:s|ed)?|figure[sd]?"
    r"|predict(?:s|ed|ing)?|thinking|expecting|assuming|convinced|aware|unaware|sure|afraid|worried)"
)
WANTS = (
    r"(?:want(?:s|ed)?|intend(?:s|ed|ing)?|plan(?:s|ned|ning)?|hop(?:es?|ed|ing)|aim(?:s|ed|ing)?"
    r"|wish(?:es|ed)?|means?|meant|prefer(?:s|red)?|needs?|needed|trying|attempting|looking)"
)
_BELIEF_CUE = re.compile(
    rf"\b(?:{BELIEVES}|beliefs?|assumption|expectation|suspicion|impression|opinion|regards?"
    r"|(?:take|took) .+ to be|make of|in .+ (?:mind|view|eyes))\b"
    r"|^how (?:does|did|do) .+ (?:see|view|judge|rate|feel)\b",
    re.I,
)
_GOAL_CUE = re.compile(
    rf"\b(?:{WANTS}|goal|purpose|intention|motive|priority|desire|objective|reason|matters"
    r"|rather|cares?|like(?=\?))\b"
    r"|^why\b|\b(?:up to|after|for)\?$",
    re.I,
)
_ACTION_CUE = re.compile(
    r"^(?:what|where|how|who|which)(?: \w+)? (?:will|would)\b"
    r"(?!.*\b(?:like|prefer|rather)\b)|\bnext\b",
    re.I,
)

_INTERROGATIVE = re.compile(
    r"(?:[^,]+, )?(?:wh\w+|how|does|did|do|is|was|are|were|has|had|will|would|can|tell|say|choose"
    r"|pick|select|infer)\b",
    re.I,
)
_HEDGE = re.compile(
    r"\b(?:most likely|more likely|probably|likely|really|actually|mainly|now) ", re.I
)
_AUXILIARY = r"(?:does|did|do|is|was|are|were|am|has|had|will|would|might)"
_NAME = r"(?-i:(?:[^\W\d_a-z][\w'.-]*)(?: [^\W\d_a-z][\w'.-]*)*)"
_PERSON = rf"(?:(?:he|she|they|I|we|you)\b|(?:the|his|her|their|my|our) [\w'-]+|{_NAME})"
_ASKS_ATTITUDE = re.compile(
    rf"(?:^|, )(?P<wh>(?:wh\w+|how)\b[^,]*? )??(?P<auxiliary>{_AUXILIARY}) "
    r"(?P<agent>[^,]+?)(?<!'s) "
    rf"(?P<verb>{BELIEVES}|{WANTS}|going|about)\b(?P<rest>[^?]*)",
    re.I,
)
_NAMES_PERSON = re.compile(rf"\b(?:{_AUXILIARY}|to|of|about|what) (?P<agent>{_PERSON})", re.I)
_STATES_ATTITUDE = re.compile(
    rf"^(?P<agent>(?:[\w'.-]+ ){{0,3}}?[\w'.-]+)(?: {_AUXILIARY})?(?: not|n't)? "
    rf"(?:{BELIEVES}|{WANTS})\b",
    re.I,
)
_OPENS_CLAUSE = re.compile(
    r"^(?:(?:he|she|it|they|I|we|there|that|someone|nobody)\b"
    r"|(?:the|his|her|their|my|a|an) (?:[\w'-]+ ){1,3}(?:is|are|was|were|has|have|had|will)\b)",
    re.I,
)
_COMMON_OPENER = re.compile(
    r"^(?:The|A|An|He|She|It|They|We|There|That|This|His|Her|Their|Its|My|Our|Some\w*|No\w*|Every\w*"
    r"|To|In|On|At|Under|Inside|Behind|Because)\b"
)
_YES_OR_NO = re.compile(r"^(?P<word>yes|no)(?:[,.:;!] ?(?P<rest>.*))?$", re.I)
_COPULA = re.compile(r"\b(is|are|was|were|will|can|has(?= been)|had(?= been))\b")


@dataclass(frozen=True)
class Question:
    agent: str | None
    topic: Topic
    statements: tuple[str, ...]  # one a choice


def read_question(question: str, choices: Sequence[str], story: str = "") -> Question:
    """The story only tells which capitalised words are names."""
    question = _HEDGE.sub("", tidy(question).replace("\n", " "))
    question = re.sub(r"^(What|Where|Who)'s\b", r"\1 is", question)
    choices = [tidy(choice).replace("\n", " ") for choice in choices]
    asked = _ASKS_ATTITUDE.search(question)
    stated = [_STATES_ATTITUDE.match(choice) for choice in choices]
    is_stem = not _INTERROGATIVE.match(question)
    mentions = [
        _STATES_ATTITUDE.match(question) if is_stem else asked,
        asked,
        stated[0] if all(stated) else None,
        _NAMES_PERSON.search(question),
    ]
    agents = [re.sub(r"'s$", "", mention["agent"]) for mention in mentions if mention]
    agent = next((name for name in agents if not is_pronoun(name)), agents[0] if agents else None)
    topic = _topic(question, choices)
    statements = tuple(
        as_sentence(
            f"{question.rstrip('.…:_ ')} {_mid_sentence(choice, story)}"
            if is_stem and not question.endswith("?") and not _STATES_ATTITUDE.match(choice)
            else _statement(question, asked, choice, agent or "the person", topic, story)
        )
        for choice in choices
    )
    if len(set(statements)) < len(set(choices)):
        statements = tuple(f"{question} {as_sentence(choice)}" for choice in choices)
    return Question(agent, topic, statements)


def is_pronoun(word: str) -> bool:
    return word.lower() in ("he", "she", "they", "i", "we", "you")


def _topic(question: str, choices: Sequence[str]) -> Topic:
    if _BELIEF_CUE.search(question):
        return "belief"
    if all(_BELIEF_CUE.search(choice) and _STATES_ATTITUDE.match(choice) for choice in choices):
        return "belief"
    if _ACTION_CUE.search(question):
        return "action"
    if _GOAL_CUE.search(question) or re.search(r"\b(?:going|about) to\b", question):
        return "goal"
    if all(_GOAL_CUE.search(choice) or choice.lower().startswith("to ") for choice in choices):
        return "goal"
    return "other"


def _statement(
    question: str, asked: re.Match[str] | None, choice: str, agent: str, topic: Topic, story: str
) -> str:
    if polar := _YES_OR_NO.match(choice):
        if asked and not asked["wh"]:
            return _polar_statement(asked, affirmed=polar["word"].lower() == "yes")
        choice = polar["rest"] or choice
    if _STATES_ATTITUDE.match(choice) and not choice.lower().startswith("to "):
        return choice
    phrase = _mid_sentence(choice, story)
    clause = re.sub(r"^(?:that|because) ", "", phrase)
    is_sentence = choice[:1].isupper() and re.search(rf"\b{_AUXILIARY}\b", choice)
    if _OPENS_CLAUSE.match(clause) or is_sentence or clause != phrase:
        verb = "thought" if asked and asked["auxiliary"].lower() in ("did", "was") else "thinks"
        verb = "think" if verb == "thinks" and not _takes_s(agent) else verb
        return f"{agent} {verb} {clause}" if topic == "belief" else clause
    if asked:
        return _fill_gap(asked, phrase)
    if phrase.startswith("to "):
        return f"{agent} {'wants' if _takes_s(agent) else 'want'} {phrase}"
    return f"{question} {as_sentence(choice)}"


def _polar_statement(asked: re.Match[str], affirmed: bool) -> str:
    rest = asked["rest"]
    if affirmed:
        return _attitude(asked) + rest
    # "Thinks that it is not" is what people mean; "knows that it is not" would be another claim.
    if _COPULA.search(rest) and asked["verb"].lower() in ("think", "believe"):
        return _attitude(asked) + _COPULA.sub(r"\1 not", rest, count=1)
    return f"{asked['agent']} {asked['auxiliary'].lower()} not {asked['verb']}{rest}"


def _fill_gap(asked: re.Match[str], phrase: str) -> str:
    """Put a phrase where the question's wh-word came from."""
    attitude, rest = _attitude(asked), asked["rest"].rstrip(". ")
    if " or " in rest:
        return f"{attitude} {'it is ' if _BELIEF_CUE.match(asked['verb']) else ''}{phrase}"
    if about := re.match(r" (?:of|about) (.+)", rest):
        return f"{attitude} {about[1]} is {phrase}"
    if re.match(r" to (?:do|achieve|accomplish)\b", rest):
        return f"{attitude} to {phrase.removeprefix('to ')}"
    if re.fullmatch(
        r" (?:is|was) (?:wrong|happening|going on|the matter)| (?:has )?happened", rest
    ):
        return f"{attitude} it is {phrase}"
    if place := re.fullmatch(r" (is|are|was|were) ((?:in|on|at|under|behind|inside)\b.*)", rest):
        return f"{attitude} there {place[1]} {phrase} {place[2]}"
    if re.match(
        rf" (?:{_AUXILIARY}|\w+ed|ate|ran|gave|hid|put|took|stole|broke|sent"
        r"|wrote|won|left|made)\b",
        rest,
    ):
        return f"{attitude} {phrase}{rest}"
    if phrase.startswith("to "):
        rest = re.sub(r" (?:for|to)$", "", rest)
    return f"{attitude}{rest} {phrase}"


def _attitude(asked: re.Match[str]) -> str:
    """The question's opening in the order of a statement: "Ana thinks", "he was trying"."""
    agent, auxiliary, verb = asked["agent"], asked["auxiliary"].lower(), asked["verb"].lower()
    if auxiliary == "do":
        return f"{agent} {verb}"
    if auxiliary == "does":
        return f"{agent} {verb}{'es' if verb.endswith(('s', 'sh')) else 's'}"
    if auxiliary == "did":
        irregular = {"think": "thought", "know": "knew", "mean": "meant", "plan": "planned"}
        regular = "preferred" if verb == "prefer" else f"{verb.removesuffix('e')}ed"
        return f"{agent} {irregular.get(verb, regular)}"
    return f"{agent} {auxiliary} {verb}"


def _takes_s(agent: str) -> bool:
    return agent.lower() not in ("they", "i", "we", "you")


def _mid_sentence(choice: str, story: str) -> str:
    choice = choice.rstrip(".")
    first, *rest = re.findall(r"\w+", choice) or [""]
    is_name = re.search(rf"\b{first}\b", story) or first == "I" or first[1:2].isupper()
    is_name = is_name or (rest and rest[0][0].isupper()) or _COPULA.match(" ".join(rest))
    lowered = choice[:1].lower() + choice[1:]
    return choice if is_name and not _COMMON_OPENER.match(choice) else lowered
