"""What a clause can add to a story, before it is known who was where."""

from dataclasses import dataclass, field
from typing import Literal

from tom_tasks.minds.formulas import Formula


@dataclass
class Go:
    """With "leave", the room is the one left, and with the others the one reached."""

    who: list[str]
    kind: Literal["enter", "return", "leave", "be", "be elsewhere", "absent"]
    room: str | None = None
    is_sure: bool = True  # or else whoever is in the room may be leaving it, and the reverse
    may_leave: bool = False  # to go indoors is to leave, for one who is at the scene already


@dataclass
class Busy:
    """With something that was not understood, and that may take them away."""

    who: list[str]


@dataclass
class Attention:
    who: list[str]
    kind: Literal["lapse", "hidden lapse", "regain", "spy", "stop spying"]


@dataclass
class Change:
    """The sets override who is merely taken to be there."""

    fact: Formula
    actors: list[str] = field(default_factory=list)
    is_deed: bool = False
    is_alone: bool = False
    seen_by: list[str] = field(default_factory=list)
    spied_by: list[str] = field(default_factory=list)
    missed_by: list[str] = field(default_factory=list)
    is_lapse_hidden: bool = False
    is_watch_known: bool = False
    is_retold: bool = False  # in saying who saw it, or did not
    is_incidental: bool = False  # of something other than what is asked about


@dataclass
class Say:
    speaker: str
    hearers: list[str]
    claim: Formula | None  # None is what the speaker believes of the topic
    topic: Formula | None
    is_private: bool = False
    makes_it_so: bool = False  # as when a plan is changed
    is_repeat: bool = False  # of the speaker's last claim
    unheard_by: list[str] = field(default_factory=list)
    overheard_by: list[str] = field(default_factory=list)
    doubted_by: list[str] = field(default_factory=list)
    believed_by: list[str] = field(default_factory=list)


@dataclass
class Learn:
    """These people come to believe it, and know that of each other."""

    who: list[str]
    fact: Formula
    is_hearsay: bool = False  # so that those who are near do not learn it too


@dataclass
class Look:
    who: list[str]
    place: str


@dataclass
class Hold:
    """A stated belief, wish, feeling or trust."""

    fact: Formula


@dataclass
class Cue:
    """Says who did or did not take in the nearest change or remark."""

    who: list[str]
    kind: Literal[
        "saw",
        "spied",
        "missed",
        "unheard",
        "overheard",
        "unaware",
        "alone",
        "doubts",
        "believes",
        "greets",
    ]


@dataclass
class Credit:
    """Someone takes others to have seen or heard the latest news."""

    who: list[str]
    others: list[str]
    is_mutual: bool


@dataclass
class Aside:
    """Understood, and without bearing on who knows what."""


Beat = Go | Busy | Attention | Change | Say | Learn | Look | Hold | Cue | Credit | Aside
