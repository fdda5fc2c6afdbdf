"""Clauses about who saw, heard or was told what."""

import re
from collections.abc import Callable
from dataclasses import replace

from tom_tasks.minds.formulas import Formula
from tom_tasks.stories import lexicon as lx
from tom_tasks.stories.beats import Aside, Beat, Change, Credit, Cue, Learn, Look, Say
from tom_tasks.stories.clauses import PEOPLE, Clause, people_in, simple_clause
from tom_tasks.stories.legend import Legend

Embedded = Callable[[Clause], list[Beat]]
"""Reads a clause that stands inside another."""

COVERT = re.compile(
    r"\b(?:secret(?:ly)?|covertly|unseen|unnoticed|unobserved|stealthily|spy(?:ing)?|spie[sd]|peek\w*"
    r"|peep\w*|keyhole|camera|cctv|monitor|footage|webcam|binoculars|hidden|from behind"
    r"|eavesdrop\w*|pretend\w* to (?:sleep|be asleep)"
    r"|without (?:\S+ ){1,2}(?:know|notic|reali|see)\w+"
    r"|through (?:the|a) (?:\w+ )?(?:window|crack|gap|door|curtains?|blinds|shutters|glass))\b"
)
_HEARS = lx.verbs("hear heard read receive listen overhear overheard get_the open_the check_the")
_KNOWS = lx.verbs("know knew known realise realize suspect learn learnt find_out found_out guess")
_FAILS = rf"(?:\w+ )?{lx.NEGATION} (?:\w+ )??"
_OBLIVIOUS = re.compile(
    rf"(?:{_FAILS}(?:(?P<see>{lx.SEES}|{lx.verbs('look')})|(?P<hear>{_HEARS}"
    r"|(?:been )?told\b(?! @))"
    rf"|{_KNOWS}|aware\b)|(?:(?P<saw>{lx.SEES})|(?P<heard>{_HEARS})|{_KNOWS}) (?:nothing|none)"
    r"|(?:\w+ ){0,2}(?:no (?:idea|clue|inkling)|unaware|oblivious|none the wiser|fooled"
    r"|in the dark)"
    r"|(?P<missed>miss(?:es|ed)) (?:it|this|that|all|everything|%))(?: that| of"
    r"| about)? ?(?P<rest>.*)"
)
_NEVER_GETS = re.compile(rf"{_FAILS}(?:gets?|got|check\w*|open\w*) (?:\S+ ){{1,2}}{lx.MESSAGES}")
_PERCEIVES = re.compile(
    rf"(?:(?:{lx.COPULA}|can|could|\w+ly|also) )*(?:(?P<see>{lx.SEES})|(?P<find>{lx.FINDS})"
    r"|follow\w* (?=(?:it|%\d+) (?:through|on))|(?P<know>kn[eo]ws?|aware|tell that)"
    rf"|(?P<hear>{_HEARS}))(?: \w+ly| well| full)*(?: that| as\b)? ?(?P<rest>.*)"
)
_LOOKS = re.compile(
    rf"(?:{lx.verbs('check search open')}|{lx.verbs('look peek peer glance rummage')} "
    r"(?:in|into|inside|under|through)) (%\d+)"
)
_SUPPOSES = re.compile(
    rf"(?:{lx.THINKS}|t\w+ it for granted|(?:{lx.COPULA} )?(?:sure|certain|convinced|satisfied"
    r"|confident))(?: that)? (.+)"
)
_IS_THERE = re.compile(
    rf"(?:{lx.COPULA} )?(?:\w+ )?(?:{lx.SEES}|{_KNOWS}|{_HEARS}|looking|there\b|back\b|at %|in %"
    r"|hiding"
    r"|outside|(?:ha[sd]|did)?$)"
)
_ALONE = re.compile(
    r"\b(?:alone|on (?:his|her|their) own|by \w+self|unobserved|out of sight"
    r"|no ?(?:one|body)(?: else)? (?:\w+ )?(?:around|there|look|watch|see|saw|notic|kn[eo]w|near))"
)
_SPEAKS = re.compile(
    rf"(?:\w+ly |{lx.COPULA} )*(?:{lx.SAYS}|(?:let|lets|fill\w+) (?=@)|pass\w* (?:it|this) on\b"
    rf"|(?:\w+ ){{1,3}}to (?:tell|say|explain|let|inform))|.*\b(?P<written>{lx.MESSAGES})"
)
_INFORMS = re.compile(
    r"\b(?:where|news|truth|everything|know|move|moved|change|what|confess\w*|to say$|explain\w*"
    r"|about (?:it|this|that|them)|new \w+|(?:confid|repeat|mention|pass)\w* (?:it|this)"
    r"|the same"
    r"|^(?:tells?|told|texts?|texted|warn\w*|inform\w*|notif\w+|update\w*) @\S+(?: as well| too)?$"
    r"|as well|too)\b"
)
_PRIVATELY = re.compile(
    r"\b(?:privat\w+|secret\w*|whisper\w*|quietly|aside|confid\w+|text\w*|e-?mail\w*|messag\w+|phon\w+"
    r"|r[ia]ngs?|call(?:s|ed)? @|note|letter|voicemail|wr[io]tes?)"
)
_REACHES = re.compile(rf"\b(?:{lx.SAYS}|(?:r[au]ns?|bump\w*) into|meets?|met) ({PEOPLE})")
_TO_ALL = re.compile(r"\b(?:publicly|announc\w+|aloud|group chat|loudspeaker|everyone)")
_DOUBTS = re.compile(
    rf"{_FAILS}(?:believe|buy|fooled)(?: @\S+| it| a word| this| that)?$|sees? through|saw through"
    r"|(?:kn[eo]ws?|reali[sz]\w+|could tell) .*\b(?:lying|a lie|fibbing|bluffing|not true)"
)
_BELIEVES = re.compile(
    r"(?:believe[sd]?|trust(?:s|ed)) (?:@\d+|it|this|that|every word)$|(?:takes?|took) .*\bword\b"
    r"|(?:falls?|fell) for it|no reason to doubt"
)


def read_awareness(clause: Clause, legend: Legend, embedded: Embedded) -> list[Beat]:
    who, text = legend.people(clause.who), clause.text
    words = legend.unmask(text)
    if _DOUBTS.match(text) or _DOUBTS.match(words.replace("the lie", "a lie")):
        return [Cue(who, "doubts")]
    if _BELIEVES.match(text) or _BELIEVES.match(words):
        return [Cue(who, "believes")]
    if _NEVER_GETS.match(words):
        return [Cue(who, "unheard")]
    if found := _OBLIVIOUS.match(text):
        return _oblivious(found, who, legend, embedded)
    if found := _SUPPOSES.match(text):
        inner = simple_clause(found[1])
        is_of_presence = all(map(legend.is_room, legend.nouns_in(inner.text)))
        if _ALONE.search(words) or (inner.who and _OBLIVIOUS.match(inner.text)):
            return [Cue(who, "unaware")]
        if inner.who and _IS_THERE.match(inner.text) and is_of_presence:
            return [Credit(who, legend.people(inner.who), is_mutual=False)]
    if (looked := _LOOKS.fullmatch(text)) and legend.name(looked[1]) in legend.places:
        return [Look(who, legend.name(looked[1]))]
    is_on_the_way = re.search(r"\bout of %\d+$|^(?:catch\w*|caught) %\d+ (?:home|to)\b", text)
    if re.match(rf"(?:gets?|got) (?:\S+ ){{1,2}}{lx.MESSAGES}", words):
        text = re.sub(r"^\w+", "read", text)
    text = re.sub(rf"^{lx.COPULA} (?:\w+ )?(?:told|informed)(?= that)", "heard", text)
    found = None if is_on_the_way else _PERCEIVES.match(text)
    return _perception(found, who, legend, embedded) if found else []


def _oblivious(found: re.Match[str], who: list[str], legend: Legend, read: Embedded) -> list[Beat]:
    """What someone fails to notice is so all the same."""
    inner, rest = simple_clause(found["rest"]), legend.unmask(found["rest"])
    is_asked = re.match(r"where|what|whether|if|who", found["rest"])
    known = read(inner) if not is_asked and (inner.who or "%" in inner.text) else []
    known = [*_retold(known), *(beat for beat in known if isinstance(beat, Cue | Say | Credit))]
    if found["hear"] or found["heard"] or re.search(rf"\b{lx.MESSAGES}", rest):
        return [*known, Cue(who, "unheard")]
    is_unseen = found["see"] or found["saw"] or found["missed"]
    return [*known, Cue(who, "missed" if is_unseen else "unaware")]


def _perception(found: re.Match[str], who: list[str], legend: Legend, read: Embedded) -> list[Beat]:
    rest = re.sub(r"^(?:in|from|on) %\d+ that ", "", found["rest"])
    rest = re.sub(r"\b(?:will|would) be\b", "is", rest)
    inner = simple_clause(rest)
    others, words = legend.people(inner.who), legend.unmask(found[0])
    if others and others != who and (missed := _OBLIVIOUS.match(inner.text)):
        return _oblivious(missed, others, legend, read)
    if found["hear"] or re.match("over|eaves", found[0]):
        is_secret = re.match("over|eaves", found[0]) or COVERT.search(words)
        told = [beat for beat in read(inner) if isinstance(beat, Say)] if others else []
        news = re.search(r"\b(?:that|saying) (.+)|^((?:%\d+|it) (?:is|was|has|had) .+)", rest)
        if not told and news and (heard := _retold(read(simple_clause(news[1] or news[2])))):
            return [Learn(who, heard[0].fact, is_hearsay=True)]
        return [*told, Cue(who, "overheard" if is_secret else "believes")]
    if others and inner.text and _IS_THERE.match(inner.text):
        inside = _retold(read(inner))
        return [*inside] or [Cue(others, "saw"), Credit(who, others, is_mutual=not found["know"])]
    means = re.match(r"(?:it|this|them)(?: all| happen\w*)? (?:on|in|over) (%\d+)", rest)
    is_means = means and legend.name(means[1]) not in legend.places and not found["find"]
    changes = _retold(read(inner)) if rest and not is_means else []
    if changes and not changes[0].is_deed and not found["know"] and not inner.who:
        return [Learn(who, changes[0].fact)]
    is_event = re.search(r"thing|move|swap|switch|footage|camera", words)
    is_about_news = changes or is_event or not re.match(r"%\d+$", rest)
    if found["find"] and not changes and not re.search(r"\b(?:what|where|about|out|it)\b", words):
        return []
    if not is_about_news or (found["know"] and not changes and not re.match("it|this|where", rest)):
        return [] if found["know"] else [Aside()]
    return [*changes, Cue(who, "spied" if COVERT.search(words) or found["find"] else "saw")]


def _retold(beats: list[Beat]) -> list[Change]:
    return [replace(beat, is_retold=True) for beat in beats if isinstance(beat, Change)]


def read_company(clause: Clause, legend: Legend) -> list[Beat]:
    """Who is said, in passing, to be there or not."""
    text, words = clause.text, legend.unmask(clause.text)
    beside = re.search(
        rf"\b(?:in front of|in (?:full )?view of|next to|beside|alongside|with|show\w+) ({PEOPLE})",
        text,
    )
    unknown = re.search(
        rf"\b(?:unbeknown(?:st)? to|unknown to|unseen by|without|behind) ({PEOPLE})", text
    )
    cues: list[Beat] = []
    if re.search(r"\bin time to (?:see|watch|catch)\b", text):
        cues.append(Cue(legend.people(clause.who), "saw"))
    if re.search(r"\b(?:in|back) just$|\bin on @|\bred-handed", text):  # "came back just as ..."
        cues += [Cue(legend.people(clause.who), "saw"), Cue([], "greets")]
    if (
        re.search(r"\bback (?:turned )?to [A-Z]", words.replace("the back", "her back"))
        and "%" in text
    ):
        cues.append(Cue(legend.people(clause.who), "unaware"))
    if beside:
        cues.append(Cue(legend.people(people_in(beside[1])), "saw"))
    if (
        clause.link == "with"
        and clause.who
        and re.match(r"\w+ing\b|there|present|side|close", text)
    ):
        cues.append(Cue(legend.people(clause.who), "saw"))
    if unknown:
        cues.append(Cue(legend.people(people_in(unknown[1])), "unaware"))
    if re.search(
        r"\b(?:wav(?:es?|ed)|wink\w*|eyes me+t|eye contact|thumbs.up|at each other)\b", words
    ):
        cues.append(Cue([], "greets"))
    if _ALONE.search(words) or re.search(
        r"without (?:anyone|anybody|being) (?:notic|see|kn)", text
    ):
        cues.append(Cue([], "alone"))
    return cues


def read_speech(
    clause: Clause,
    sentence: str,
    legend: Legend,
    claim_in: Callable[[str], Formula | None],
) -> list[Beat]:
    text, words = clause.text, legend.unmask(clause.text)
    plain = re.sub(rf"^(?:\w+ )?(?:{lx.NEGATION}|{lx.UNREAL}) (?:\w+ to )?", "", text)
    found = _SPEAKS.match(plain) or _SPEAKS.match(words)
    is_sent = re.match(
        lx.verbs("send sent leave left push slip write wrote pin stick stuck"), plain
    )
    is_handled = legend.things.intersection(legend.nouns_in(text)[:1])
    if not found or (found["written"] and (is_handled or not is_sent)):
        return []
    if plain != text or "to ask" in text or re.search(r"^\w+ (?:no ?(?:one|body)|nothing)\b", text):
        return [Aside()]
    frame, content = _frame_and_content(text)
    quotations = [legend.quotations[int(n)] for n in re.findall(r"#(\d+)", sentence)]
    claim = next(filter(None, map(claim_in, [content, *quotations])), None)
    for number in re.findall(r"#(\d+)", sentence) if claim else ():
        legend.quotations[int(number)] = ""  # it is this speaker's, and not also the next one's
    speaker = legend.people(clause.who)[0]
    hearers = [name for name in legend.people(people_in(frame)) if name != speaker]
    if not hearers and (reached := _REACHES.search(sentence)):
        hearers = [name for name in legend.people(people_in(reached[1])) if name != speaker]
    inner = simple_clause(content)
    if (
        hearers
        and inner.who not in ((), clause.who)
        and re.match(lx.SEES, inner.text)
        and not claim
    ):
        return [Credit(hearers, legend.people(inner.who), is_mutual=False)]
    is_lie = re.search(
        r"\b(?:l[iy](?:e[sd]?|ing)|fib\w*|false\w*|surprise|trick\w*|scent|but)\b",
        legend.unmask(sentence),
    )
    if claim is None and not any(map(_INFORMS.search, (text, words))) and not found["written"]:
        return [Aside()]
    is_private = bool(_PRIVATELY.search(f"{text} {legend.unmask(sentence)}"))
    if _TO_ALL.search(words):
        is_private = False
        hearers = hearers or [n for n in legend.cast.names if n != speaker and "chat" in words]
    is_repeat = bool(re.search(r"\b(?:the same|too|as well)\b", words))
    return [Say(speaker, hearers, claim, None, is_private, not is_lie, is_repeat)]


def _frame_and_content(text: str) -> tuple[str, str]:
    """ "told @1" and "%0 is in %2"."""
    found = re.match(
        rf"(?:[^@%]*?{PEOPLE}(?:(?: %\d+)?[a-z ]*? to \w+ {PEOPLE})?(?= |$)(?<!that @\d)|\w+ly \w+"
        r"|\w+)",
        text,
    )
    frame = found[0] if found else ""
    if re.search(r"\b(?:that|where|what)\b", frame) or re.match(r"(?:say|said|claim)\w* @", frame):
        frame = text.split()[0]
    return frame, re.sub(r"^(?:\w+ ){0,3}?that ", "", text[len(frame) :].strip())
