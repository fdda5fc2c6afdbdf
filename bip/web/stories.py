"""The symbolic views: reading a story, running it on, and asking about it."""

from dataclasses import asdict
from typing import Any

from bip.social.simulation import reply_to, run_steps
from bip.web.builder import form_of
from bip.web.scenes import frames
from bip.web.schemas import QuestionRequest, SimulateRequest, StoryRequest
from tom_tasks.errors import InputError
from tom_tasks.files import Record
from tom_tasks.language.rendering import event_sentence
from tom_tasks.minds.questions import answer
from tom_tasks.stories.reading import Story, read_story
from tom_tasks.stories.scripts import Setting, query_of, set_up
from tom_tasks.stories.staging import is_layout

MAX_SENTENCES = 60
_IMAGINED_STEPS = 15_000  # a few seconds


def read(request: StoryRequest) -> dict[str, Any]:
    return told(read_story(request.story, _rules(request), most_sentences=MAX_SENTENCES))


def told(story: Story) -> dict[str, Any]:
    """The sentences, and a frame for the start and after each of them."""
    sentences = [
        {
            "text": sentence.text,
            "is_read": sentence.is_read,
            "problem": sentence.problem,
            "events": [event_sentence(e) for e in story.events_of(sentence) if not is_layout(e)],
            "form": form_of(sentence.text),
        }
        for sentence in story.sentences
    ]
    times = [0, *(sentence.times.stop - 1 for sentence in story.sentences)]
    entering = story.state.rules.entering
    return {"sentences": sentences, "frames": frames(story.state, times), "entering": entering}


def run_on(request: SimulateRequest) -> dict[str, Any]:
    setting = _setting(request)
    frames(setting.story.state, [])  # refuses a scene too large to show, before the work
    steps, times = run_steps(setting, request.steps, 1, _IMAGINED_STEPS)
    return {"steps": list(map(asdict, steps)), "frames": frames(setting.story.state, times)}


def reply(request: QuestionRequest) -> dict[str, Any]:
    setting = _setting(request)
    query, sentences = query_of(request.question, setting), setting.story.sentences
    reasons = answer(setting.story.state, query.formula, query.chain).reasons
    behind = [
        {"role": role, "sentence": index, "text": sentence.text}
        for time, role in reasons
        for index, sentence in enumerate(sentences)
        if time in sentence.times
    ]
    return asdict(reply_to(request.question, setting)) | {"sentences": behind}


def _setting(request: StoryRequest) -> Setting:
    if not request.story.strip():
        raise InputError("the story is empty", "write a few sentences first")
    return set_up(Record({"story": request.story, "rules": _rules(request)}), MAX_SENTENCES)


def _rules(request: StoryRequest) -> dict[str, str]:
    return {"entering": request.entering} if request.entering else {}
