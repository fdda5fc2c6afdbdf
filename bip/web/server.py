"""Serving the workbench on this machine alone."""

import socket
from collections.abc import Callable
from pathlib import Path

from bip.models.lm import DEFAULT_MODEL
from tom_tasks.errors import InputError


def serve(
    port: int = 8000,
    *,
    model: str | Path = DEFAULT_MODEL,
    adapter: str | Path | None = None,
    on_start: Callable[[str], None] | None = None,
) -> None:
    """Serve on 127.0.0.1 until interrupted. Port 0 takes a free one; `on_start` gets the address.

    The model runs in a second process, so a script calls this under `if __name__ == "__main__"`.
    """
    try:
        import uvicorn

        from bip.web.app import create_app
    except ModuleNotFoundError as error:
        hint = "install bip with its web extra: pip install '.[web]'"
        raise InputError(f"the workbench needs {error.name}", hint) from None
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except (OSError, OverflowError) as error:
        raise InputError(
            f"port {port} cannot be used ({error})", "give another with --port"
        ) from None
    # Or else a response's body waits 40 ms for its headers to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    app = create_app(str(model), (adapter and str(adapter)) or None)
    if on_start:
        on_start(f"http://127.0.0.1:{listener.getsockname()[1]}")
    uvicorn.Server(uvicorn.Config(app, log_level="warning")).run([listener])
