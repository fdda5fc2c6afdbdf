"""Beats as the simulator's events, with the comings and goings that prose leaves unsaid."""

from collections.abc import Iterable, Sequence

from tom_tasks.minds.events import apply, begin
from tom_tasks.minds.facts import key_and_value
from tom_tasks.minds.formulas import Formula, Term, negated, term
from tom_tasks.minds.rules import Rules
from tom_tasks.minds.state import State
from tom_tasks.stories.beats import Attention, Beat, Change, Credit, Go, Hold, Learn, Look, Say

SCENE = "scene"  # where things happen, if the story does not say


def shows_on_entering(beats: Sequence[Beat]) -> bool:
    """Not where the story opens with someone putting a thing away, or never names the room."""
    first = next((beat for beat in beats if isinstance(beat, Change)), None)
    returns = [b for b in beats if isinstance(b, Go) and b.kind in ("enter", "return")]
    is_roomless = any(b.kind == "return" for b in returns) and not returns[-1].room
    return not (first and first.is_deed) and not is_roomless


def is_formulaic(beats: Sequence[Beat]) -> bool:
    """Whether the story opens with people entering, and so accounts for all who are there."""
    first = next((beat for beat in beats if isinstance(beat, Go | Change)), None)
    return isinstance(first, Go) and (first.kind == "enter" or not first.is_sure)


def is_layout(event: Term) -> bool:
    """Whether it only says which room a container is in, which everyone is taken to know."""
    match event:
        case Term("assume", (Term("common", (Term("at", _),)),)):
            return True
    return False


class Stage:
    def __init__(self, people: Sequence[str], beats: Sequence[Beat], rules: Rules) -> None:
        self.state, self._beats = State(rules), beats
        self._home, self._is_formulaic = _home(beats), is_formulaic(beats)
        self._rooms = {self._home, *(b.room for b in beats if isinstance(b, Go) and b.room)}
        self._fixed: set[str] = set()  # containers whose room the story gives
        self._news: Formula | None = None
        self._claims: dict[str, Formula] = {}
        self._lapsed: set[str] = set()
        self._last_room = self._home
        self.facts = [term("at", n, room) for n in people if (room := self._start_of(n))]
        begin(self.state, self.facts, people)

    def play(self, beat: Beat) -> None:
        match beat:
            case Go():
                for name in beat.who:
                    self._go(name, beat)
            case Attention():
                for name in beat.who:
                    self._attend(name, beat.kind)
            case Change():
                self._change(beat)
            case Say():
                self._say(beat)
            case Learn():
                self._do("notice", *beat.who, beat.fact)
            case Look():
                self._look(beat)
            case Hold():
                self._do("assume", beat.fact)
            case Credit() if self._news:
                self._credit(beat, self._news)

    def _do(self, name: str, *args: Formula) -> None:
        apply(self.state, Term(name, args))

    def _start_of(self, name: str) -> str | None:
        has_changed = False
        for beat in self._beats:
            if isinstance(beat, Go) and name in beat.who:
                if beat.kind == "be" and not has_changed:
                    return beat.room
                if not beat.is_sure and beat.room and self._is_formulaic:
                    return None
                is_late = beat.kind in ("enter", "return") and (
                    not has_changed or beat.room in (None, self._home) or self._is_formulaic
                )
                is_late = is_late and not (beat.may_leave and has_changed)
                return None if is_late or beat.kind == "absent" else self._home
            if isinstance(beat, Change):
                has_changed = True
                if name in beat.actors + beat.seen_by:
                    return self._home
        return None if self._is_formulaic else self._home

    def _go(self, name: str, beat: Go) -> None:
        here = self.state.room_of(name)
        if not beat.is_sure and beat.room and self._is_formulaic:
            beat = Go(beat.who, "leave" if here == beat.room else "enter", beat.room)
        if beat.may_leave and self._news:
            beat = Go(beat.who, "leave") if here else beat
        if beat.kind == "leave" or (beat.kind in ("be elsewhere", "absent") and not beat.room):
            if here:
                self._do("leave", name)
            elif name in self.state.unusual:
                self._do("unwatch", name)
            return
        room = beat.room or (self._last_room if beat.kind == "enter" else self._home)
        room = self._home if room == "room" else room
        if room != here or beat.kind == "enter":
            self._do("enter", name, room)
            self._attend(name, "regain")
        if beat.kind == "enter" and (not self._news or self._is_formulaic):
            self._last_room = room

    def _attend(self, name: str, kind: str) -> None:
        if kind in ("regain", "spy") and name in self._lapsed:
            self._lapsed.remove(name)
            self._do("attend", name)
        if kind in ("lapse", "hidden lapse") and name not in self._lapsed:
            self._lapsed.add(name)
            is_open = kind == "lapse"
            self._do(
                *("assume", term("common", term("distracted", name)))
                if is_open
                else ("distract", name)
            )
        elif kind == "spy":
            self._spy(name, self._home)
        elif kind == "stop spying":
            self._do("unwatch", name)

    def _spy(self, name: str, room: str) -> None:
        if self.state.room_of(name) == room:
            self._do("leave", name)
        self._do("watch", name, room)

    def _change(self, beat: Change) -> None:
        state, fact = self.state, beat.fact
        atom = negated(fact) if isinstance(fact, Term) and fact.name == "not" else fact
        assert isinstance(atom, Term)
        thing, place = str(atom.args[0]), str(atom.args[-1]) if atom.name == "at" else None
        if place in self._rooms and not beat.is_deed:
            self._fixed.add(thing)
            self._do("happen", fact)
            return
        room = self._site(beat, thing)
        is_brought = [n for n in beat.seen_by if state.room_of(n) != room and self._news]
        spies = [*beat.spied_by, *is_brought]
        for name in (*beat.actors, *(n for n in beat.seen_by if n not in spies)):
            if state.room_of(name) != room:
                self._do("enter", name, room)
            self._attend(name, "regain")
        involved = {*beat.actors, *beat.seen_by, *spies}
        others = [n for n in state.agents if state.room_of(n) == room and n not in involved]
        for name in others if beat.is_alone else ():
            self._do("leave", name)
        missers = [n for n in others if n in beat.missed_by and not beat.is_alone]
        missers = [name for name in missers if name not in self._lapsed]
        for name in missers:
            self._attend(name, "hidden lapse" if beat.is_lapse_hidden else "lapse")
        watching = [name for name in spies if not state.value((), term("watching", name))]
        for name in watching:
            self._attend(name, "regain")
            self._spy(name, room)
        holder = place or thing
        is_loose = holder not in {*self._rooms, *self._fixed, *state.agents}
        if is_loose and state.room_of(holder) != room:
            self._do("assume", term("common", term("at", holder, room)))
        if place and beat.actors:
            self._do("move", beat.actors[0], thing, place)
        else:
            self._do(*("change", beat.actors[0], fact) if beat.actors else ("happen", fact))
        for name in watching:
            self._do("unwatch", name)
        for name in missers:
            self._attend(name, "regain")
        if beat.is_watch_known and spies:
            self._do("notice", *beat.actors, *beat.seen_by, *beat.spied_by, fact)
        self._news = self._news if beat.is_incidental and self._news else fact

    def _look(self, beat: Look) -> None:
        room = self.state.room_of(beat.place) or self._home
        for name in beat.who:
            if self.state.room_of(name) != room:
                self._do("enter", name, room)
        self._do("look", beat.who[0], beat.place)

    def _site(self, beat: Change, thing: str) -> str:
        """A thing that is only said to be somewhere is where it is next handled."""
        state = self.state
        actor = next(iter(beat.actors), None)
        if actor:
            return state.room_of(thing) or state.room_of(actor) or self._home
        rooms = {name: state.room_of(name) for name in state.agents}
        later = self._beats[next(i for i, b in enumerate(self._beats) if b is beat) + 1 :]
        is_told_in_full = self._is_formulaic and not beat.is_deed
        for other in later if is_told_in_full else ():
            if isinstance(other, Go) and other.kind == "enter":
                rooms |= dict.fromkeys(other.who, other.room)
            elif isinstance(other, Change) and thing in _subject(other.fact):
                room = next(filter(None, (rooms[name] for name in other.actors)), None)
                if room and room in map(state.room_of, state.agents):
                    return room
                break
        return self._last_room if is_told_in_full else state.room_of(thing) or self._home

    def _say(self, beat: Say) -> None:
        state, speaker = self.state, beat.speaker
        repeated = self._claims.get(speaker) if beat.is_repeat else None
        claim = beat.claim or repeated or self._belief(speaker, beat.topic)
        if claim is None:
            return
        self._claims[speaker] = claim
        key = key_and_value(claim)[0]
        if claim[0] == "intend" and claim[1][0] == speaker:
            self._do("assume", claim)
        elif beat.makes_it_so and beat.claim and not state.holds(term("know", speaker, claim)):
            self._do("assume", term("know", speaker, claim))
        elif state.value((), key) is None and state.truth(claim, (speaker,)) is None:
            self._do("assume", _believed([speaker], claim))
        room = state.room_of(speaker)
        near = [n for n in state.agents if room and state.room_of(n) == room and n != speaker]
        named = beat.hearers or [*beat.believed_by, *beat.doubted_by]
        is_open = not beat.is_private and set(named) <= set(near)
        others = [name for name in state.agents if name != speaker]
        hearers = (near if is_open else named) or (others if len(others) == 1 else [])
        hearers = [n for n in hearers if n not in beat.unheard_by + beat.overheard_by]
        for name in (speaker, *named):
            self._attend(name, "regain")
        hearers = [name for name in hearers if name not in self._lapsed]
        convinced = [name for name in hearers if name not in beat.doubted_by]
        if convinced and is_open and convinced == near:
            self._do("announce", speaker, claim)
        elif convinced:
            self._do("tell", speaker, *convinced, claim)
        unreached = [name for name in beat.unheard_by if beat.is_private and name in beat.hearers]
        for name in (*beat.doubted_by, *unreached):
            self._do("assume", _believed([speaker, name], claim))
        for name in (*beat.overheard_by, *beat.believed_by):
            for chain in ([name], *([name, hearer] for hearer in convinced)):
                if not state.holds(belief := _believed(chain, claim)):
                    self._do("assume", belief)
        self._news = claim

    def _belief(self, speaker: str, topic: Formula | None) -> Formula | None:
        value = None if topic is None else self.state.value((speaker,), topic)
        if value is None or not isinstance(topic, Term):
            return None
        if isinstance(value, bool):
            return topic if value else negated(topic)
        return Term(topic.name, (*topic.args, value))

    def _credit(self, beat: Credit, news: Formula) -> None:
        for name in beat.who:
            for other in (other for other in beat.others if other != name):
                if beat.is_mutual and self.state.holds(_believed([other], news)):
                    self._do("notice", name, other, news)
                elif not beat.is_mutual:
                    self._do("assume", _believed([name, other], news))


def _believed(chain: Iterable[str], fact: Formula) -> Formula:
    for name in reversed(list(chain)):
        fact = term("believe", name, fact)
    return fact


def _subject(fact: Formula) -> tuple[Formula, ...]:
    return fact.args[:1] if isinstance(fact, Term) else ()


def _home(beats: Sequence[Beat]) -> str:
    """The room of the first change."""
    rooms: dict[str, str] = {}
    changes = (index for index, beat in enumerate(beats) if isinstance(beat, Change))
    first = next(changes, len(beats))
    for beat in beats[:first]:
        if isinstance(beat, Go) and beat.room and beat.kind in ("enter", "be", "return", "leave"):
            rooms |= dict.fromkeys(beat.who, beat.room)
    doers = [name for beat in beats if isinstance(beat, Change) for name in beat.actors]
    if rooms:
        return next((rooms[name] for name in doers if name in rooms), next(iter(rooms.values())))
    has_left: set[str] = set()
    for beat in beats[first:]:
        if isinstance(beat, Go):
            is_back = beat.kind == "return" or (beat.kind == "enter" and has_left >= set(beat.who))
            if beat.room and (beat.kind == "leave" or is_back):
                return beat.room
            has_left.update(beat.who)
    return SCENE
