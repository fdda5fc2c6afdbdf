"""The work that needs the language model. It runs in a process of its own."""

import os
import signal
from collections.abc import Callable
from multiprocessing import parent_process
from multiprocessing.connection import Connection
from typing import Any

import bip
from bip.models.errors import ModelError
from tom_tasks.errors import InputError

Report = Callable[[dict[str, Any]], None]
"""Sends news of a job, and stops the job if it has been cancelled."""

_NICENESS = 15


class _CancelledError(Exception):
    pass


def serve_jobs(pipe: Connection, cancelled: Any, source: str, adapter: str | None) -> None:
    """Until the server goes. It yields the processors to the server, which must stay quick."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(_NICENESS)
    from bip.models.lm.compiling import keep_compiled_code
    from bip.models.lm.language_model import Deferred
    from tom_tasks.datasets.download import cache_folder

    keep_compiled_code(cache_folder())
    model, server = Deferred(source, adapter), parent_process()
    try:
        while True:
            number, kind, body = pipe.recv()

            def report(news: dict[str, Any], number: int = number) -> None:
                if cancelled.value == number or not (server and server.is_alive()):
                    raise _CancelledError
                pipe.send(news)

            pipe.send(_outcome(_WORK[kind], body, model, report))
    except (EOFError, OSError):
        return


def _outcome(work: Callable[..., Any], body: Any, model: Any, report: Report) -> dict[str, Any]:
    def progress(done: int, total: int) -> None:
        report({"progress": done / total})

    try:
        return {"status": "done", "progress": 1.0, "result": work(body, model, report, progress)}
    except _CancelledError:
        return {"status": "cancelled"}
    except (InputError, ModelError) as error:
        return {
            "status": "failed",
            "error": " ".join([str(error), *getattr(error, "__notes__", ())]),
        }


def _infer(body: dict[str, Any], model: Any, report: Report, progress: Any) -> dict[str, Any]:
    """The likelihood table alone: with it, any prior gives a posterior at once."""
    likelihood = bip.action_likelihood(body, model=model, progress=progress)
    shape = (len(body["actions"]), len(body["goals"]) or 1, len(body["beliefs"]) or 1)
    return {"log_likelihood": likelihood.table.reshape(shape).tolist()}


def _ask(body: dict[str, Any], model: Any, report: Report, progress: Any) -> dict[str, Any]:
    return bip.ask(**body, model=model, progress=progress).to_dict()


def _sample(body: dict[str, Any], model: Any, report: Report, progress: Any) -> dict[str, Any]:
    from bip.sampling import Anneal

    steps = []

    def watch(text: str, step: Any) -> None:
        steps.append(step._asdict())
        report({"live": {"text": text, "steps": steps}})

    (sample,) = bip.sample(
        body["prompt"],
        Anneal(blocks=body["blocks"], steps=body["steps"]),
        max_new_tokens=body["max_new_tokens"],
        seed=body["seed"],
        model=model,
        progress=progress,
        watch=watch,
    )
    return sample.to_dict()


_WORK = {"infer": _infer, "ask": _ask, "sample": _sample}
