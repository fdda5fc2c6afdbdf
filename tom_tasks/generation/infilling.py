"""A language model's words for a domain and for each action, kept only where the facts hold."""

import re
from collections.abc import Callable, Sequence

from tom_tasks.errors import InputError
from tom_tasks.generation.domains import LEAST, Domain, standard_domains
from tom_tasks.generation.scenarios import Scenario
from tom_tasks.language.sentences import split_sentences, tidy
from tom_tasks.minds.formulas import Term
from tom_tasks.stories import lexicon as lx
from tom_tasks.stories.changes import Topic
from tom_tasks.stories.reading import read_story

Writer = Callable[[Sequence[str], int], list[list[str]]]
"""So many continuations of each prompt, each to the end of its line."""

_LISTS = {"rooms": "Rooms", "things": "Small objects", "places": "Containers"}
_DRAWS = 3
_GIVEAWAY = re.compile(
    rf"\b(?:{lx.THINKS}|{lx.verbs('see saw seen notice know knew realise realize')})"
)
_REWRITES = """\
Each sentence is retold in other words, with the same facts.

Plain: Tom entered the cabin.
Retold: Tom strolled into the cabin, humming a tune.

Plain: Ivy moved the compass to the rucksack.
Retold: Ivy carefully tucked the compass into the rucksack.

Plain: The lantern was in the crate.
Retold: The lantern sat at the bottom of the crate.

Plain: Tom left the cabin.
Retold: A little later, Tom hurried out of the cabin.

Plain: Ivy privately told Tom that the compass was in the tent.
Retold: Ivy whispered to Tom that the compass was in the tent.

Plain: """


def with_vocabulary(domain: Domain, write: Writer) -> Domain:
    """The domain's own words, and the model's."""
    shown = [other for other in standard_domains().values() if other.name != domain.name][:4]

    def prompt(key: str, label: str) -> str:
        lines = [f"{label} in {d.setting}: {', '.join(getattr(d, key)[:4])}" for d in shown]
        return "\n".join([*lines, f"{label} in {domain.setting or domain.name}:"])

    written = write([prompt(key, label) for key, label in _LISTS.items()], _DRAWS)
    heads = {name.split()[-1] for key in _LISTS for name in getattr(domain, key)}
    lists = {}
    for key, lines in zip(_LISTS, written, strict=True):
        names = list(getattr(domain, key))
        for name in (part.strip(" .\n") for line in lines for part in line.lower().split(",")[:-1]):
            is_plain = re.fullmatch(r"[a-z]{3,}(?: [a-z]{3,})?", name)
            words = set(name.split())
            if is_plain and words.isdisjoint(heads | lx.FUNCTION_WORDS | lx.ROLES | lx.TIMES):
                names.append(name)
                heads.add(name.split()[-1])
        if len(names) < LEAST[key]:
            message = f'the model supplied too few {key} for "{domain.name}"'
            raise InputError(message, f'list them under "{key}"')
        lists[key] = tuple(names)
    return domain.model_copy(update=lists)


def retold(scenarios: Sequence[Scenario], write: Writer) -> list[tuple[Scenario, int]]:
    """With how many sentences were replaced: those that leave the events as they were read."""
    plain = [scenario.casting.sentences(scenario.moves) for scenario in scenarios]
    prompts = [f"{_REWRITES}{text}\nRetold:" for texts in plain for text in texts]
    distinct = list(dict.fromkeys(prompts))
    drafts = dict(zip(distinct, write(distinct, 1), strict=True))
    results = []
    for scenario, texts in zip(scenarios, plain, strict=True):
        sentences, events = list(scenario.sentences), events_read(scenario, scenario.sentences)
        kept = 0
        for index, text in enumerate(texts):
            draft = tidy(drafts[f"{_REWRITES}{text}\nRetold:"][0]).partition("\n")[0]
            trial = [*sentences[:index], draft, *sentences[index + 1 :]]
            is_sentence = len(split_sentences(draft)) == 1 and draft.endswith((".", '"'))
            if (
                is_sentence
                and not _GIVEAWAY.search(draft)
                and events_read(scenario, trial) == events
            ):
                sentences, kept = trial, kept + 1
        results.append((scenario._replace(sentences=sentences), kept))
    return results


def events_read(scenario: Scenario, sentences: Sequence[str]) -> list[list[Term] | None]:
    """Of each sentence; None for one that was not read."""
    casting = scenario.casting
    topic = Topic(
        casting.thing.lower(), tuple(p.lower() for p in casting.places), True, tuple(casting.people)
    )
    story = read_story(" ".join(sentences), topic=topic)
    return [story.events_of(told) if told.is_read else None for told in story.sentences]
