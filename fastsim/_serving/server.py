"""Listens, and runs the application until SIGTERM or Ctrl-C."""

import contextlib
import socket
from collections.abc import Callable

import uvicorn
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from fastsim._scoring.model import Model
from fastsim._serving.app import make_app
from fastsim._serving.settings import Settings
from fastsim._serving.store import SavedIndex, Store

_MOST_HEAD_BYTES = 65_536


class _HeadLimited(HttpToolsProtocol):
    """Uvicorn's quick parser would hold a URL or a header of any length."""

    _head_bytes: int | None = 0

    def data_received(self, data: bytes) -> None:
        if self._head_bytes is not None and self._head_bytes > _MOST_HEAD_BYTES:
            self.send_400_response("The request's headers are too long.")
            return
        if self._head_bytes is not None:
            self._head_bytes += len(data)
        super().data_received(data)

    def on_headers_complete(self) -> None:
        self._head_bytes = None
        super().on_headers_complete()

    def on_message_complete(self) -> None:
        self._head_bytes = 0
        super().on_message_complete()


def serve(
    model: Model,
    settings: Settings,
    store: Store | SavedIndex | None,
    announce: Callable[[str], None],
) -> None:
    """`announce` gets the URL. Running requests finish before this returns."""
    with _listen(settings.host, settings.port) as listener:
        config = uvicorn.Config(
            make_app(model, settings, store),
            interface="asgi3",
            lifespan="off",
            http=_HeadLimited,
            ws="none",
            # A URL may hold a text.
            access_log=False,
            log_level="error",
            proxy_headers=False,
            server_header=False,
            # Longer than clients keep theirs, so that none is closed just as it is used again.
            timeout_keep_alive=75,
        )
        host, port = listener.getsockname()[:2]
        # Uvicorn raises the signal again once it has finished.
        with contextlib.suppress(KeyboardInterrupt):
            announce(f"http://{f'[{host}]' if ':' in host else host}:{port}")
            uvicorn.Server(config).run([listener])


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    listener = socket.create_server((host, port), family=family, backlog=2048)
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
