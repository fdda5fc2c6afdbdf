"""Who takes in an event, who is thought to, and who believes what is said."""

from collections.abc import Iterable
from dataclasses import dataclass

from tom_tasks.minds.facts import Chain, Withdrawn, assignments
from tom_tasks.minds.formulas import Formula, Term, term
from tom_tasks.minds.state import NOW, State


class Scene:
    """Those present know each other to be. A spy, or a lapse, counts where it is believed in."""

    def __init__(
        self,
        state: State,
        present: Iterable[str],
        sites: Iterable[str | None],
        is_seen: bool = True,
    ) -> None:
        self.present = frozenset(present)
        self._state, self._time = state, max(len(state.log), 1)
        self._sites, self._is_seen = [site for site in sites if site], is_seen

    def __call__(self, chain: Chain) -> bool:
        if self._state.unusual.isdisjoint(chain):
            return self.present.issuperset(chain)
        return all(self._perceives(chain[:depth], agent) for depth, agent in enumerate(chain))

    def _perceives(self, view: Chain, agent: str) -> bool:
        def value(name: str, *args: str) -> object:
            return self._state.value(view, Term(name, (agent, *args)), self._time)

        if agent not in self._state.unusual:
            return agent in self.present
        if agent in self.present:
            return not value("distracted")
        is_filmed = self._is_seen and any(value("camera", site) for site in self._sites)
        return is_filmed or value("watching") in self._sites


def occupants(state: State, *rooms: str | None) -> list[str]:
    """Those in the rooms who are plainly able to take things in."""
    return [
        agent
        for agent in state.agents
        if (room := state.room_of(agent))
        and room in rooms
        and not state.value((), Term("asleep", (agent,)))
    ]


def scene_in(state: State, *rooms: str | None, actor: str | None = None) -> Scene:
    return Scene(state, [*occupants(state, *rooms), *filter(None, [actor])], (*rooms, actor))


@dataclass(frozen=True)
class Speech:
    """Saying a thing changes neither the world nor the speaker's belief."""

    scene: Scene
    speaker: str
    open_doubters: frozenset[str]  # for reasons that everyone has
    quiet_doubters: frozenset[str]  # whom the others take to be convinced
    is_pairwise: bool  # no one works out what a claim does to a third party

    def __call__(self, chain: Chain) -> bool:
        # To believe a claim is also to take the speaker to believe it.
        hearing = chain[:-1] if chain[-1:] == (self.speaker,) else chain
        if not hearing or not self.scene(chain):
            return False
        if self.is_pairwise and len(set(chain) - {self.speaker}) > 1:
            return False
        if hearing[-1] in self.open_doubters:
            return self.is_pairwise and chain[:-1] == (self.speaker,)
        return len(hearing) > 1 or hearing[0] not in self.quiet_doubters


def speech(state: State, speaker: str, claim: Formula, scene: Scene) -> Speech:
    hearers = [agent for agent in state.agents if agent != speaker and scene((agent,))]
    doubts = {hearer: _doubt(state, hearer, speaker, claim) for hearer in hearers}
    openly, quietly = (frozenset(h for h in doubts if doubts[h] == k) for k in ("open", "quiet"))
    return Speech(scene, speaker, openly, quietly, state.rules.claims == "pairwise")


def _doubt(state: State, hearer: str, speaker: str, claim: Formula) -> str | None:
    trust = term("trust", hearer, speaker)
    if (trusts := state.value((), trust)) is not None:
        is_known = state.value((speaker,), trust) is False
        return None if trusts else "open" if is_known else "quiet"
    if state.rules.trust in ("everyone", "no one"):
        return "open" if state.rules.trust == "no one" else None
    inside, key, said = next(assignments(claim), ((), "", False))
    if inside or not isinstance(key, Term) or key.name not in ("at", "state"):
        return None
    room = state.room_of(str(key.args[0]))
    if state.rules.trust == "last out":
        heard, spoke = (_last_in(state, agent, room) for agent in (hearer, speaker))
        return "open" if heard and heard >= spoke else None
    own = state.value((hearer,), key)
    if own is None or state.truth(claim, (hearer,)):
        return None
    if _has_kept_watch(state, hearer, key, room):
        return "open"
    speakers = state.value((hearer, speaker), key)
    is_outdated = speakers == said and not isinstance(said, Withdrawn)
    is_seen_through = speakers == own != state.value((hearer, speaker, hearer), key)
    return "quiet" if is_outdated or is_seen_through else None


def _last_in(state: State, agent: str, room: str | None) -> int:
    """When the agent last left a room; 0 if it was never there."""
    left = NOW
    for change in state.changes((), term("at", agent)):
        if change.value == room:
            return left
        left = change.time
    return 0


def _has_kept_watch(state: State, agent: str, key: Term, room: str | None) -> bool:
    """Whether the agent saw for itself, and has been there and attentive ever since."""
    source = next(state.changes((agent,), key))
    if not room or state.room_of(agent) != room or not isinstance(source.audience, Scene):
        return False
    for name, steady in (("at", room), ("asleep", None), ("distracted", None)):
        for change in state.changes((), term(name, agent)):
            if change.time <= source.time:
                break
            if change.value != steady:
                return False
    return True
