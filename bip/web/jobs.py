"""A bounded queue of model work, done one job at a time."""

import multiprocessing
import secrets
import threading
from collections import deque
from itertools import count
from typing import Any, NamedTuple

from bip.web.work import serve_jobs

MAX_WAITING = 8
_REMEMBERED = 200


class QueueFullError(Exception):
    pass


class _Job(NamedTuple):
    number: int
    kind: str
    body: dict[str, Any]
    state: dict[str, Any]


class Jobs:
    """The worker starts with the first job, and again if it has died."""

    def __init__(self, model: str, adapter: str | None) -> None:
        self._context = multiprocessing.get_context("spawn")
        self._cancelled = self._context.RawValue("q", -1)
        self._model = model, adapter
        self._jobs: dict[str, _Job] = {}
        self._waiting: deque[_Job] = deque()
        self._numbers, self._changed = count(), threading.Condition()
        self._worker: Any = None
        self._pipe: Any = None
        threading.Thread(target=self._dispatch, daemon=True).start()

    def submit(self, kind: str, body: dict[str, Any]) -> dict[str, Any]:
        with self._changed:
            if len(self._waiting) >= MAX_WAITING:
                raise QueueFullError(f"the model is busy, and {MAX_WAITING} jobs are waiting")
            name = secrets.token_hex(8)
            state = {"id": name, "status": "waiting", "progress": 0.0}
            state |= dict.fromkeys(("live", "result", "error"))
            self._jobs[name] = _Job(next(self._numbers), kind, body, state)
            self._waiting.append(self._jobs[name])
            ended = [
                n for n, j in self._jobs.items() if j.state["status"] not in ("waiting", "running")
            ]
            for old in ended[:-_REMEMBERED]:
                del self._jobs[old]
            self._changed.notify()
            return dict(state)

    def state(self, name: str) -> dict[str, Any] | None:
        with self._changed:
            return dict(self._jobs[name].state) if name in self._jobs else None

    def cancel(self, name: str) -> dict[str, Any] | None:
        with self._changed:
            job = self._jobs.get(name)
            if job and job.state["status"] in ("waiting", "running"):
                if job.state["status"] == "waiting":
                    self._waiting.remove(job)
                else:
                    self._cancelled.value = job.number
                job.state["status"] = "cancelled"
            return self.state(name)

    def close(self) -> None:
        with self._changed:
            self._waiting.clear()
            if self._worker:
                self._worker.kill()

    def _dispatch(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._waiting)
                job = self._waiting.popleft()
                job.state["status"] = "running"
            try:
                self._run(job)
            except (EOFError, OSError):
                self._worker = None
                error = "the model's process stopped, perhaps for lack of memory; try again"
                self._update(job, {"status": "failed", "error": error})

    def _run(self, job: _Job) -> None:
        if not (self._worker and self._worker.is_alive()):
            self._pipe, theirs = self._context.Pipe()
            arguments = (theirs, self._cancelled, *self._model)
            self._worker = self._context.Process(target=serve_jobs, args=arguments, daemon=True)
            self._worker.start()
            theirs.close()
        self._pipe.send(job[:3])
        news: dict[str, Any] = {}
        while "status" not in news:
            news = self._pipe.recv()
            self._update(job, news)

    def _update(self, job: _Job, news: dict[str, Any]) -> None:
        with self._changed:
            if job.state["status"] == "running":
                job.state.update(news)
