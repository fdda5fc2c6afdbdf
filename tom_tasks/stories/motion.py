"""Clauses about where people go, and whether they pay attention."""

import re
from typing import Any

from tom_tasks.stories import lexicon as lx
from tom_tasks.stories.beats import Aside, Attention, Beat, Busy, Cue, Go
from tom_tasks.stories.clauses import Clause, people_in
from tom_tasks.stories.legend import Legend

_LAPSE = re.compile(
    r"\b(?:asleep|sleep(?:s|ing)|slept|snor\w+|doz\w+|nod\w+ off|nap(?:s|ping|ped)|(?:tak\w+"
    r"|took) %\d+ off to sleep"
    r"|distracted|engrossed|absorbed|daydream\w*|blindfold\w*|headphones|earbuds|lost in|glued to"
    r"|(?:turn\w*|look\w*|fac\w+) (?:away|the other way|(?:his|her|their) back|around|to the wall)"
    r"|back (?:is |was )?turned|(?:clos\w+|shuts?|cover\w+) (?:his|her|their) eyes"
    r"|(?:no|not pay\w*(?: any)?) attention|not (?:looking|watching)|(?:on|at) (?:his|her) phone"
    r"|(?:takes?|took|taking) a nap)\b"
)
_ALL_ALONG = re.compile(
    r"^been\b|\b(?:whole time|all along|at the time|throughout|through it|not (?:reali[sz]e|notice)"
    r"|too \w+ .*to)\b"
)
_REGAINS = re.compile(
    r"\b(?:wakes?|woke|awoke|awakens?|turn\w+ back|look\w+ up|open\w+ (?:his|her|their) eyes"
    r"|attention again|(?:takes?|took) off (?:his|her|the) (?:headphones|blindfold))\b"
)
_SPIES = re.compile(
    r"\b(?:(?:hid(?:es|ing)?|crouch\w*|lurk\w*|ducks?|ducked) (?:behind|under|in|outside)"
    r"|eye to the|pretend\w* to (?:sleep|be asleep|leave|go)|(?:install\w*|sets? up|plac\w+|hid\w*"
    r"|plant\w*|has) an? (?:\w+ ){0,2}(?:camera|webcam|monitor))"
)
_STOPS_SPYING = re.compile(r"\b(?:stop\w*|no longer|gave up|gives up) (?:watching|looking|spying)")
_RETURNS = re.compile(
    rf"^(?:\w+ly )?(?:{lx.verbs('return reappear reenter re-enter rejoin')}|\w+ back\b(?! (?:out"
    r"|and))"
    rf"|{lx.verbs('come came get got arrive')} home|{lx.COPULA} (?:\w+ing )?back\b"
    r"|(?:is|was) on (?:his|her) way back)"
)
_NOT_MOTION = re.compile(
    lx.verbs(
        """write wrote text shout call smile grin wave look glance turn sit sat lean lay lie find
        found point work figure cry laugh think thought pay paid give gave hold held take took put
        run_out ran_out burst_out help check pull switch reach_(?:out|in) fill hand lay_out"""
    )
)
_LEAVING_PHRASE = re.compile(
    r"\b(?:(?:t[ao]\w+) (?:off|(?:his|her|their) leave|\w+self off)|(?:his|her|their|an?) (?:\w+ )?"
    r"(?:exit|departure|escape|getaway|way out)|good-?(?:bye|night)|farewell|adieu"
    r"|excus\w+ \w+sel(?:f|ves)"
    r"|on (?:his|her|their) (?:separate )?ways?\b(?! back| in)|separate ways|\w+sel(?:f"
    r"|ves) scarce|(?:first|next|last) to (?:leave|go)|follow\w+ (?:\w+ ){1,2}out|no longer in"
    r"|absent\w*|check\w* out of"
    r"|call(?:s|ed) (?:away|out of|in for|inside|indoors)|t[ao]\w+ (?:her|his|an?) (?:\w+ )?break"
    r"|turn\w+ in for|need\w* her (?:bathroom|toilet|loo|restroom)"
    r"|sent (?:away|out|off|home|to))"
)
_AWAY = lx.any_of("out outside outdoors off away home upstairs downstairs below abroad next_door")
_ARRIVING_PHRASE = re.compile(
    r"^(?:\w+ (?:\w+sel(?:f|ves) |@\S+ )?(?:in|inside|indoors)\b(?! %)|.*\b(?:set foot|threshold"
    r"|(?:an?|his|her|their) (?:\w+ )?(?:entrance|appearance|entry)))"
)
_GOES_IN = re.compile(
    r"(?!c[ao]m|g[eo]t)\w+ (?:(?:back )?(?:inside|indoors)\b|back (?:down |up )?(?:in)?to %)"
)
_PLAIN_MOTION = re.compile(rf"\b(?:{lx.ARRIVES}|{lx.LEAVES}|into|out of|from|return\w*|back)\b")
_FURNITURE = re.compile(r"\b(?:window|table|door|desk|counter|shelf|sink|sofa|chair|board|mirror)$")
_STAYS = re.compile(rf"^(?:{lx.COPULA}|{lx.verbs('stay remain wait sit sat stand stood linger')})")
_ELSEWHERE = re.compile(
    rf"^(?:{lx.COPULA}|stays?|stayed|remain\w*) (?:still |already |\w+ing )?(?:(?:{_AWAY}|gone"
    r"|absent"
    r"|elsewhere|not (?:there|here|around|present|home|in\b))|at (?:work|school|lunch|college)"
    r"|on (?:holiday|vacation|leave))"
)
_ON_THE_SPOT = lx.verbs(
    """smile grin nod laugh giggle chuckle shrug sigh frown yawn hum whistle sing sang sip drink
    drank eat ate munch nibble pour sit sat stand stood lean stay remain wait watch look stare
    listen chat talk ask agree thank wonder feel felt seem think thought want know knew close shut
    open lock wipe tap scratch stretch sneeze cough help continue keep kept carry_on read wear wore
    own lose lost clap cheer blush gasp worry forget forgot remember decide change hope approve
    present"""
)
_IS_WANTED = re.compile(
    rf"{lx.COPULA} (?:{lx.verbs('summon need want fetch collect pick')}|\w+ing)"
)
_TAKES_AWAY = re.compile(
    rf"(?:^| )(?:{lx.verbs('send sent shoo call summon take took drive drove whisk drag usher')}"
    rf" (@[\d+]+) (?:{_AWAY}|to|for)|{lx.verbs('pick collect fetch')} (@[\d+]+)(?: up|$))"
)


def read_occupation(clause: Clause, legend: Legend) -> list[Beat]:
    """For a clause that was read as nothing else."""
    text, nouns = re.sub(r"^\w+ly ", "", clause.text), legend.nouns_in(clause.text)
    verb = text.partition(" ")[0]
    is_due = lx.OCCASIONS.intersection(legend.unmask(text).split()) or text.startswith("to ")
    is_deed = verb.isalpha() and verb not in lx.FUNCTION_WORDS
    is_near = (legend.things | legend.places).intersection(nouns) or re.search(r"@|\bit\b", text)
    is_still = re.match(rf"(?:{lx.COPULA} )?{_ON_THE_SPOT}", text) or re.search(lx.NEGATION, text)
    is_busy = (is_deed or is_due or _IS_WANTED.match(text)) and not (is_near or is_still)
    return [Busy(legend.people(clause.who))] if clause.who and is_busy else []


def read_removal(clause: Clause, legend: Legend) -> list[Beat]:
    """Someone is called, sent or taken away."""
    found = _TAKES_AWAY.search(clause.text)
    if not found or re.search(rf"{lx.NEGATION}|call\w* @\S+ to (?!%)[a-z]", clause.text):
        return []
    return [Go(legend.people(people_in(found[1] or found[2])), "leave")]


def read_bidding(clause: Clause, legend: Legend) -> list[Beat]:
    """Someone is asked to look away."""
    found = re.match(r"(?:ask\w*|tells?|told) (@[\d+]+) to (.+)", clause.text)
    return read_attention(Clause("", people_in(found[1]), found[2]), legend) if found else []


def read_attention(clause: Clause, legend: Legend) -> list[Beat]:
    who, words = legend.people(clause.who), legend.unmask(clause.text)
    words = re.sub(r"\bthe (?=(?:back|eyes|phone)\b)", "her ", words)
    words = re.sub(r"\bthe (?=nap|(?:\w+ ){0,2}(?:camera|webcam))", "a ", words)
    words = re.sub(r"\bthe eye\b", "eye", words)
    if _STOPS_SPYING.search(words):
        return [Attention(who, "stop spying")]
    if _SPIES.search(words):
        return [Attention(who, "spy")]
    if _REGAINS.search(words):
        return [Aside() if re.search(lx.NEGATION, words) else Attention(who, "regain")]
    if not _LAPSE.search(words):
        return []
    return [Attention(who, "lapse"), *([Cue(who, "missed")] if _ALL_ALONG.search(words) else [])]


def read_motion(clause: Clause, legend: Legend) -> list[Beat]:
    who, text = legend.people(clause.who), clause.text
    words = re.sub(r"\bthe\b", "her", legend.unmask(text))
    nouns = [noun for noun in legend.nouns_in(text) if noun not in legend.things]
    room = next((noun for noun in nouns if legend.is_room(noun)), None)
    is_meanwhile = clause.link in ("while", "whilst", "with")

    is_sure = bool(_PLAIN_MOTION.search(text))

    def go(kind: Any, where: str | None = None) -> list[Beat]:
        legend.rooms.update([where] if where else [])
        may_leave = not where and bool(_GOES_IN.match(text))
        return [Go(who, kind, where, is_sure or kind not in ("enter", "leave"), may_leave)]

    def after(words: str) -> str | None:
        found = re.search(rf"\b(?:{words}) (%\d+)", text)
        noun = found and legend.name(found[1])
        is_furniture = noun in legend.places | legend.things and not legend.is_room(noun or "")
        return None if is_furniture else noun

    if (
        clause.link == "with"
        and re.match(rf"(?:{_AWAY}|gone|at|in)\b", text)
        and not legend.places & set(nouns)
    ):
        return go("be elsewhere")
    if _ELSEWHERE.match(text) and not re.search(r"\bback\b", text):
        missed = [Cue(who, "missed")] if _ALL_ALONG.search(words) else []
        kind = "absent" if clause.link == "who" else "be elsewhere"
        return [*go(kind, after("in") and room), *missed]
    if re.match(rf"(?:\w+ )?{lx.NEGATION}", text) and "no longer" not in text:
        return [Aside()] if room else []
    if re.search(rf"\b{lx.UNREAL}", re.split(r"\b(?:to|for|so)\b(?! be)", text)[0] + " to"):
        return []
    is_going = re.match(
        rf"(?:{lx.COPULA} )?(?:\w+ly )?{lx.GOES}(?! %\d+ (?:to|{lx.WITHIN}) )", text
    )
    is_still = _NOT_MOTION.match(text) and not is_going
    if _RETURNS.match(text) and not is_still:
        return go("return", room if room and after("from") != room else None)
    if found := re.match(rf"(?:\w+ly )?{lx.LEAVES}(?: from)?(?: (%\d+))?", text):
        left = found[1] and legend.name(found[1])
        if left in legend.things or (left and re.search(lx.MESSAGES, left)):
            return []
        return go("leave", left if left and (left == room or text == found[0]) else None)
    if _LEAVING_PHRASE.search(words):
        is_sure = True
        return go("leave", room if not after("for") and "sent" not in text else None)
    if found := re.match(rf"(?:\w+ly )?{lx.ARRIVES}(?: (?:in|at|into|inside))?(?: (%\d+))?", text):
        named = found[1] and legend.name(found[1])
        return [] if named in legend.places and not room else go("enter", room or named)
    if _STAYS.match(text) and not is_going and not after("into"):
        if room and after("in|at|on|inside") == room:
            return go("be elsewhere" if is_meanwhile else "be", room)
        return go("be elsewhere") if is_meanwhile and after("at|in") else []
    if is_still:
        return go("be", room) if room and after("in|inside|into") == room else []
    target = after("into|onto|inside") if is_going or room else None
    if target := target or (after("to|in|at|for|through") if room or is_going else None):
        is_near = re.search(r"\b(?:over|closer) to\b", text) or _FURNITURE.search(target)
        if target == room or (after("into") and not re.search(r"\b(?:out|off)\b", text)):
            return go("enter", target)
        return [] if is_near or not is_going else go("leave", room if after("of") == room else None)
    if room and after("out of|from|out|off") == room:
        return go("leave", room)
    if _ARRIVING_PHRASE.match(words) and (is_going or room or len(words.split()) < 6):
        return go("enter", room)
    is_off = re.match(rf"(?:\w+ ){{1,2}}(?:back )?{_AWAY}(?! %\d+$)", text)
    is_errand = is_going and re.search(
        r"^\w+ (?:\w+ )?(?:to|for) (?!%|@)|^(?:went|goes) \w+ing", text
    )
    if (is_off or is_errand) and (is_going or not nouns):
        return go("leave")
    return []
