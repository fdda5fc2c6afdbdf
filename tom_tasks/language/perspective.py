"""A story from one agent's side: what they did last, what came before, and what they missed."""

import re
from dataclasses import dataclass
from typing import Literal

from tom_tasks.language.questions import BELIEVES, is_pronoun
from tom_tasks.language.sentences import SPEAKER, split_sentences

Role = Literal["background", "action", "missed", "contested", "afterwards"]
_Kind = Literal["act", "mind", "percept", "oversight", "event", "absence", "return"]

_PERCEIVES = (
    r"(?:see|saw|notic|hear|heard|observ|witness|spot|feel|felt|smell|learn|discover|reali[sz]"
    r"|sens|overhear|watch|detect|perceiv)(?:e|es|s|ed|ted|t|ing)?\b"
)
_ADVERBS = r"(?:(?:\w+ly|then|also|now|still|just|soon|has|had) )*"
_FAILS = r"(?:(?:does|did|do|has|had|could|can)(?: not|n't|not)|never|fail(?:s|ed)? to)"
_OVERSIGHT = re.compile(
    rf"{_ADVERBS}(?:{_FAILS} {_ADVERBS}(?:{_PERCEIVES}|know|seen|read|receive|check)"
    r"|(?:is|was|remains?|remained) (?:\w+ )?(?:unaware|not aware|oblivious))"
)
_PERCEPT = re.compile(_ADVERBS + _PERCEIVES)
_MIND = re.compile(
    rf"{_ADVERBS}(?:{BELIEVES}\b(?! (?:back|for|about|it over|\w+ing\b))"
    r"|(?:want|need|hope|intend|wish)(?:e?s|e?d)?\b)"
)
_HIDDEN = re.compile(
    r"\b(?:unbeknownst|unbeknown|unknown to|unnoticed|unseen|secretly|in secret|nobody knew"
    r"|without (?:\S+ ){1,2}(?:knowing|knowledge|noticing|seeing)|without telling"
    r"|(?:while|when) (?:\S+ ){1,2}(?:is|was|are|were) "
    r"(?:away|out|gone|asleep|sleeping|not looking|distracted))\b",
    re.I,
)
_SUBORDINATE = re.compile(
    r"\b(?:while|when|as|after|before|because|since|although|though|if|until|that(?= \w+ \w)"
    r"|which|who|where)\b(?! (?:morning|afternoon|evening|night|day|week))[^,;]*",
    re.I,
)
# A second verb, as in "sees the queue and turns back": the sentence holds a deed after all.
_SECOND_VERB = re.compile(
    rf"(?:\b(?:and|then|so|but)|,) (?:(?:he|she|they|I) \w+|{_ADVERBS}(?!{_PERCEIVES}|its |his )"
    r"(?:\w+s|\w+ed|went|ran|took|put|left|got|made|threw|sat|drove|bought|gave|began|hid) "
    r"(?:the|an?|his|her|their|my|it|them|him|to|up|out|off|back|away|for|into|down|over)\b)"
)
# What happens through an agent's slip was not chosen, so it says nothing of their mind.
_UNINTENDED = re.compile(
    r"\b(?:unknowingly|unwittingly|accidentally|inadvertently|by (?:mistake|accident))\b", re.I
)
_UNKNOWN_TO = re.compile(r"(?:But |However, )?(?:unbeknownst|unbeknown|unknown) to\b", re.I)
_LEAVES = re.compile(
    r"\b(?:(?:leaves|left|exits|exited)(?: the \w+| for \w+| home)?|(?:goes|went) to \w+"
    r"|(?:go(?:es)?|went|step(?:s|ped)?|walk(?:s|ed)?) (?:out|outside|away))(?: to [\w ]+)?\.$"
)
_RETURNS = re.compile(
    r"\b(?:return(?:s|ed)?|(?:comes?|came) (?:back|home)|re-?enter(?:s|ed)?)"
    r"(?: in(?:side)?| later| (?:to |into )?the \w+)?\.$"
)
_TRUTH = re.compile(r"\b(?:in (?:fact|reality|truth)|actually|as it happen\w+|turn\w+ out)\b", re.I)
_QUOTED = re.compile(r'"[^"]*"')
_BEFORE_SUBJECT = (
    r"(?:^|[,;:] ?|\b(?:and|then|so|but|now|later|today|yesterday|morning|afternoon|evening|night"
    r"|day|time|week|\w+day|\w+ly|said|says|asked|asks) )(?:(?:the|a|an|his|her|their|my|our) )?"
    r"(?:[\w.'-]+ )??"
)


@dataclass(frozen=True)
class Sentence:
    text: str
    role: str  # a `Role`; other readers say here what they understood


def read_perspective(story: str, agent: str | None) -> list[Sentence]:
    """Every sentence with its role.

    The actions are the agent's last unbroken run of deeds. Earlier ones may have followed from a
    belief that has since changed, so they are background; and if the agent has perceived or
    overlooked something since, no deed speaks for the present belief.
    """
    texts = split_sentences(story)
    kinds = sentence_kinds(texts, agent)
    _mark_absences(texts, kinds)
    if kinds[-1] == "event" and _may_be_a_deed(texts[-1], agent, story, kinds):
        kinds[-1] = "act"
    end = _end_of_actions(kinds)
    start = end
    # The opening sentence sets the scene, unless it is all that the agent does.
    while start > (1 if end > 1 else 0) and kinds[start - 1] == "act":
        start -= 1

    def role(index: int) -> Role:
        if start <= index < end:
            return "action"
        kind = kinds[index]
        if kind in ("oversight", "absence"):
            return "missed"
        following = kinds[index + 1 : index + 2]
        hidden = _HIDDEN.search(texts[index]) and following != ["percept"]
        if kind == "event" and (hidden or following == ["oversight"]):
            return "missed"
        return "afterwards" if start < end <= index and kind == "event" else "background"

    return [Sentence(text, role(index)) for index, text in enumerate(texts)]


def sentence_kinds(texts: list[str], agent: str | None) -> list[_Kind]:
    kinds = [_kind(text, agent) for text in texts]
    return [_kind(text, None) for text in texts] if set(kinds) == {"event"} else kinds


def _may_be_a_deed(ending: str, agent: str | None, story: str, kinds: list[_Kind]) -> bool:
    """Where the question's words for the agent are not the story's, its end is the best guess."""
    if all(kind in ("event", "mind") for kind in kinds):
        return True
    if _HIDDEN.search(ending) or _TRUTH.search(ending) or SPEAKER.match(ending):
        return False
    is_named = agent and not is_pronoun(agent) and agent.split()[-1].lower() in story.lower()
    return not is_named or bool(re.match(r"(?:His|Her|Their|My) (?:hands?|feet|eyes|face)", ending))


def _mark_absences(texts: list[str], kinds: list[_Kind]) -> None:
    """What happens after the agent leaves is missed, and merely coming back shows no belief."""
    for index in range(1, len(kinds)):
        before = kinds[index - 1]
        has_left = before == "act" and _LEAVES.search(texts[index - 1])
        if kinds[index] == "event" and (has_left or before == "absence"):
            kinds[index] = "absence"
        elif before == "absence" and _RETURNS.search(texts[index]):
            kinds[index] = "return"


def _end_of_actions(kinds: list[_Kind]) -> int:
    end = max((i + 1 for i, kind in enumerate(kinds) if kind not in ("event", "mind")), default=0)
    # An oversight with no event before it tells what was already so when the agent acted.
    return end - 1 if end > 2 and kinds[end - 2 : end] == ["act", "oversight"] else end


def _kind(sentence: str, agent: str | None) -> _Kind:
    name = re.escape(agent.split()[-1]) if agent and not is_pronoun(agent) else None
    if (turn := SPEAKER.match(sentence)) and name:
        if re.search(rf"\b{name}\b", turn["speaker"], re.I):
            return "act"
        if turn["speaker"].istitle():
            return "event"
    narration = _QUOTED.sub(",", sentence)
    if not re.search(r"\w", narration):
        return "act"
    if _UNINTENDED.search(narration) or _UNKNOWN_TO.match(narration):
        return "event"
    predicate = _predicate(_SUBORDINATE.sub("", narration).strip(" ,"), name, agent)
    if predicate is None:
        # A subordinate clause with no comma after it hides the main one.
        opens_subordinate = _SUBORDINATE.match(narration) and "," not in narration
        return "act" if opens_subordinate and _predicate(narration, name, agent) else "event"
    if _MIND.match(predicate):
        return (
            "act"
            if re.search(r"\b(?:and|so|then) (?:says|said|asks|asked)\b", predicate)
            else "mind"
        )
    if _SECOND_VERB.search(predicate):
        return "act"
    if _OVERSIGHT.match(predicate):
        return "oversight"
    return "percept" if _PERCEPT.match(predicate) else "act"


def _predicate(clause: str, name: str | None, agent: str | None) -> str | None:
    """What follows the agent, where the agent is a subject."""
    subjects = [r"\b(?:he|she|they|I|we)"]
    if name:
        subjects.append(f"{_BEFORE_SUBJECT}{name}")
    elif agent is None or agent.lower() not in ("i", "we"):
        # Without a name to look for, anyone named may be the agent.
        subjects.append(r"(?:^|, )(?!(?:The|An?|It|There|This|His|Her|Their|My)\b)(?-i:[A-Z])\w+")
    found = re.search(
        rf"(?:{'|'.join(subjects)})(?:'(?:d|ll|ve|re|m))?(?![\w'])[, ]*", clause, re.I
    )
    return clause[found.end() :] if found else None
