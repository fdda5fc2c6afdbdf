"""The words that the grammar of stories knows, as sets and as patterns."""

import re


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def any_of(text: str) -> str:
    """A pattern for any of these words, in which _ stands for a space."""
    listed = sorted(text.split(), key=len, reverse=True)
    return rf"(?:{'|'.join(listed).replace('_', ' ')})\b"


def verbs(text: str) -> str:
    """A pattern for any of these verbs, in any regular form. Irregular ones are listed."""
    forms = []
    for entry in text.split():
        verb, _, rest = entry.partition("_")
        if verb.endswith("e"):
            form = f"{verb[:-1]}(?:e|es|ed|ing|eing)"
        elif re.search("[^aeiou]y$", verb):
            form = f"{verb[:-1]}(?:y|ies|ied|ying)"
        else:
            form = f"{verb}(?:e?s|{verb[-1]}?ed|{verb[-1]}?ing)?"
        forms.append(f"{form} {rest.replace('_', ' ')}".strip())
    return rf"(?:{'|'.join(forms)})\b"


DETERMINER = any_of("the a an his her their its my our your some another this these those")
WITHIN = any_of(
    """in into inside within on onto upon under underneath beneath behind beside at atop among
    by near next_to on_top_of inside_of over"""
)
SOURCE = any_of("from out_of off off_of instead_of rather_than than not_in not")
NEGATION = r"(?:\b(?:not|never|no longer|neither|nor|cannot|without|fail(?:s|ed)? to)\b)"
COPULA = any_of("is are was were am be been being")
AUXILIARY = any_of("is are was were am has have had does do did will would can could might may")
UNREAL = any_of(
    """will would might may should must could if whether going_to about_to (?:wants?|wanted)
    (?:plans?|planned|planning)_to (?:intends?|intended)_to (?:means?|meant)_to
    (?:forgets?|forgot|forgotten)_to (?:hopes?|hoped)_to almost nearly (?:considers?|considered)
    (?:thinks?|thought)_(?:of|about|to) (?:refuses?|refused)_to (?:promises?|promised)_to
    (?:pretends?|pretended)_to"""
)
FUNCTION_WORDS = words(
    """a about above across after afterward afterwards again against all alone along already also
    although always am among an and another any anybody anyone anything anyway anywhere apart are
    around as aside at atop away back be because been before beforehand behind being below beneath
    beside besides between both but by can cannot could did do does down downstairs during each
    earlier either else elsewhere even ever every everybody everyone everything except few first
    for from had halfway has have having he her here hers herself him himself his how however i if
    in indoors inside instead into is it its itself just last later like may me meanwhile might
    moments more most much must my near nearby neither never nevertheless next no nobody none nor
    not nothing now of off often on once one only onto or our out outdoors outside over perhaps
    rather right shall she should since so some somebody someone something sometime somewhere soon
    still such than that the their them themselves then there these they this those though three
    through throughout till to today together tomorrow tonight too toward towards two unbeknown
    unbeknownst under underneath unknown unless unnoticed unseen until up upon upstairs us very via
    was we well were what when whenever where whereas whether which while whilst who whom whose why
    will with within without would yes yesterday yet you your"""
)
TIMES = words(
    """monday tuesday wednesday thursday friday saturday sunday january february march september
    october november december morning afternoon evening night noon midnight dawn dusk day week
    hour hours minute minutes moment while time meantime weekend christmas start beginning end"""
)
ABSTRACTIONS = words(
    "mind opinion view perspective story outset location whereabouts way leave pas place"
)
ROOMS = words(
    """attic backyard balcony barn basement bathroom bedroom building cafe cafeteria canteen cellar
    classroom closet conservatory corridor courtyard crawlspace den gallery garage garden greenhouse
    gym hall hallway house kitchen lab laboratory landing laundry library lobby loft lounge nursery
    office pantry park parlor parlour patio playground porch room scullery shed shop shower stairs
    staircase store street studio study terrace ward warehouse workshop yard"""
)
OCCASIONS = words(
    """appointment class concert dinner game interview lesson lunch match meeting party picnic
    practice rehearsal session"""
)
MESSAGES = any_of("notes? messages? texts? emails? letters? voicemails? memos? calls? news")
WOMEN = words(
    """aunt daughter girl girlfriend grandma grandmother granddaughter gran granny lady madam miss
    mom mother nana mrs ms mum niece queen sister waitress wife woman"""
)
MEN = words(
    """boy boyfriend brother dad daddy father grandad grandfather grandpa grandson husband king man
    mr nephew sir son uncle waiter"""
)
ROLES = (
    WOMEN
    | MEN
    | words(
        """agent assistant baby babysitter baker boss captain cashier chef child classmate cleaner
        clerk client coach colleague cook cousin coworker customer detective doctor dr driver
        engineer farmer flatmate friend gardener guard guest host housemate intern janitor kid
        landlord librarian manager mechanic neighbor neighbour nurse officer owner parent partner
        passenger patient pilot player prof professor pupil receptionist robot roommate secretary
        stranger student supervisor teacher teammate technician thief tourist user visitor
        volunteer worker"""
    )
)

GOES = verbs(
    """go went gone come came walk step head run ran hurry rush dash stroll wander drive drove cycle
    ride rode fly flew travel slip sneak snuck creep crept pop nip duck dart march stride strode
    tiptoe amble saunter shuffle climb jog race skip storm trudge proceed retire venture hop
    set_off set_out make_(?:\\w+_)?way made_(?:\\w+_)?way move get got sent call retreat"""
)
LEAVES = verbs(
    """leave left exit depart quit vacate abandon withdraw withdrew withdrawn flee fled evacuate
    escape disappear vanish desert retreat decamp"""
)
ARRIVES = verbs("enter arrive appear join reach visit show_up turn_up access")
PUTS = verbs(
    """put place move hide hid hidden leave left keep kept set lay laid drop store stash stow tuck
    slip transfer shift carry take took taken bring brought hang hung pack return relocate switch
    throw threw toss stuff lock park bury give gave hand pass pour"""
)
HOLDS = verbs("hold held contain house have has had store conceal hide hid")
RESTS = verbs("sit sat lie lay lying rest stand stood hang hung live stay remain belong occupy")
TAKES = verbs("take took taken grab pick remove find found get got fetch retrieve lift spot steal")
SEES = verbs(
    """see saw seen watch notice observe witness spot glimpse spy peek peep peer look_on
    catch_sight caught_sight catch caught follow_(?:\\w+_)?every overhear overheard stand_by
    stood_by eavesdrop glance_(?:in_)?through look_(?:in_)?through_the_window"""
)
FINDS = verbs(
    """find found discover come_across came_across happen_upon stumble_(?:up)?on check realise
    realize learn learnt find_out found_out"""
)
SAYS = verbs(
    """tell told say said inform announce claim mention explain whisper shout yell text email
    message phone ring rang call write wrote confess reveal report reply answer insist assure
    declare state notify remind warn admit confide post lie_to lied tip_off update add
    respond fib let_slip mutter"""
)
THINKS = verbs(
    """think thought believe expect assume suppose reckon imagine guess figure suspect presume
    anticipate predict surmise speculate envision"""
)
WANTS = verbs("want wish hope desire need prefer would_like")
INTENDS = verbs("intend plan mean meant aim")
LIKES = (
    verbs("like love hate dislike adore enjoy detest loathe despise abhor prefer admire fancy")
    + "|"
    + any_of(
        """fond fondness keen fan partial passion passionate crazy aversion averse hatred distaste
        affinity affection disdain appreciates cherishes treasures relishes favou?rite enamou?red
        soft_spot delights?_in head_over_heels wild_for in_for not_(?:stand|abide|bear|care)
        disgusted repulsed"""
    )
)
FEELINGS = {
    "happy": words("happy glad pleased delighted excited relieved cheerful content calm good"),
    "sad": words("sad upset unhappy disappointed miserable annoyed angry hurt bad frustrated"),
    "unsure": words("unsure uncertain worried anxious nervous afraid scared"),
}

# A word for a state, or for bringing it about: the proposition, and whether it then holds.
STATES = {
    word: (proposition, holds)
    for proposition, affirming, denying in (
        ("locked", "locked locks lock", "unlocked unlocks unlock"),
        ("open", "open opens opened", "closed closes close shut shuts"),
        ("full", "full fills filled refills refilled fill", "empty empties emptied drained drains"),
        ("on", "on", "off"),
        ("broken", "broken breaks broke", "fixed fixes repaired repairs mended mends working"),
        ("clean", "clean cleans cleaned washes washed", "dirty dirties dirtied"),
        ("wet", "wet soaked soaks", "dry dries dried"),
        ("hot", "hot heats heated", "cold cools cooled"),
        ("charged", "charged charges recharged", "flat"),
    )
    for holds, listed in ((True, affirming), (False, denying))
    for word in listed.split()
}
