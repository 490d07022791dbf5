"""What every request passes first: who may ask, how much they may send, and the counting."""

import asyncio
import contextlib
import functools
import hmac
import logging
import re
import time
import traceback

from starlette.responses import Response
from starlette.types import Message, Receive, Scope, Send

from fastsim._serving.errors import Refusal, busy
from fastsim._serving.monitor import Monitor
from fastsim._serving.service import Service
from fastsim._serving.settings import is_loopback

#: These hold nothing of the user's, and a browser can't send a key when it opens them.
_OPEN_PATHS = re.compile(r"/(|health|docs|openapi\.json|page/.*|swagger/.*)")
_HOST = re.compile(rb"(?:\[(?P<v6>[\da-f:]+)\]|(?P<name>[\w.-]+))(:\d+)?")
BODY_SECONDS, _LINGER_SECONDS = 60, 5
# The bodies in memory take at most so many times the limit, but for small ones.
_BODIES_HELD, _SMALL_BODY = 32, 65_536


class Gate:
    def __init__(self, service: Service, monitor: Monitor) -> None:
        self._app, self._handlers, self._monitor = service.app, service.handlers, monitor
        self._settings = settings = service.settings
        self._is_local = is_loopback(settings.host)
        self._key = (settings.api_key or "").encode()
        self._bytes_held = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        start, status, held = time.perf_counter(), 0, 0
        headers, is_read = dict(scope["headers"]), False

        async def receive_noting_end() -> Message:
            nonlocal is_read
            message = await receive()
            is_read = not message.get("more_body")
            return message

        async def send_noting_status(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            is_last = message["type"] == "http.response.body" and not message.get("more_body")
            if is_last and status >= 400 and not is_read and b"expect" not in headers:
                await send({**message, "more_body": True})
                await _discard_body(receive)
                message = {"type": "http.response.body"}
            await send(message)

        try:
            self._check_sender(scope["path"], headers)
            if scope["method"] == "POST" and (handle := self._handlers.get(scope["path"])):
                held = self._reserve(headers)
                content = await handle(await self._body(receive_noting_end))
                response = Response(content, media_type="application/json")
                await response(scope, receive, send_noting_status)
            else:
                await self._app(scope, receive_noting_end, send_noting_status)
        except Exception as error:
            refusal = error if isinstance(error, Refusal) else _fault(error)
            if not status:
                await refusal.response(scope["path"])(scope, receive, send_noting_status)
        finally:
            self._bytes_held -= held
            self._monitor.count(scope["path"], status, time.perf_counter() - start)

    def _check_sender(self, path: str, headers: dict[bytes, bytes]) -> None:
        # A page of another site can reach loopback through the user's browser.
        if self._is_local:
            host, origin = headers.get(b"host", b"").lower(), headers.get(b"origin")
            if not _is_own_host(host[:300], self._settings.allowed_hosts):
                raise Refusal(403, "the Host header names another machine; see --allow-host")
            if origin is not None and origin.lower() not in (b"http://" + host, b"https://" + host):
                raise Refusal(403, "pages of another origin may not call this server")
        if self._key and not _OPEN_PATHS.fullmatch(path):
            scheme, _, key = headers.get(b"authorization", b"").partition(b" ")
            if scheme.lower() != b"bearer" or not hmac.compare_digest(key.strip(), self._key):
                message = "send this server's API key, as in 'Authorization: Bearer KEY'"
                raise Refusal(401, message, code="invalid_api_key")

    def _reserve(self, headers: dict[bytes, bytes]) -> int:
        most = self._settings.max_body
        size = most if b"transfer-encoding" in headers else int(headers.get(b"content-length", 0))
        if size > most:
            raise self._too_large()
        if size > _SMALL_BODY and self._bytes_held + size > _BODIES_HELD * most:
            raise busy()
        if headers.get(b"content-encoding", b"identity") != b"identity":
            raise Refusal(415, "send the body without compression")
        self._bytes_held += size
        return size

    async def _body(self, receive: Receive) -> bytes:
        # A stalled upload would hold its share of memory, and keep SIGTERM waiting.
        task, body = asyncio.current_task(), bytearray()
        assert task is not None
        timer = asyncio.get_running_loop().call_later(BODY_SECONDS, task.cancel)
        try:
            while (message := await receive())["type"] == "http.request":
                body += message.get("body", b"")
                if len(body) > self._settings.max_body:
                    raise self._too_large()
                if not message.get("more_body"):
                    return bytes(body)
        except asyncio.CancelledError:
            pass
        finally:
            timer.cancel()
        raise Refusal(408, f"the body did not come within {BODY_SECONDS} seconds")

    def _too_large(self) -> Refusal:
        return Refusal(413, f"the body is over the limit of {self._settings.max_body:,} bytes")


async def _discard_body(receive: Receive) -> None:
    """Closing on a client that still sends would give it a reset in place of the refusal."""

    async def discard() -> None:
        while (await receive()).get("more_body"):
            pass

    with contextlib.suppress(asyncio.TimeoutError):
        await asyncio.wait_for(discard(), _LINGER_SECONDS)


@functools.lru_cache(16)
def _is_own_host(host: bytes, allowed: tuple[str, ...]) -> bool:
    found = _HOST.fullmatch(host)
    name = (found["v6"] or found["name"]).decode() if found else ""
    return is_loopback(name) or name in allowed


def _fault(error: Exception) -> Refusal:
    """The error's message may quote a text, so only its kind and place are logged."""
    place = "".join(traceback.format_tb(error.__traceback__))
    logging.getLogger("uvicorn.error").error("%s in\n%s", type(error).__name__, place)
    return Refusal(500, "the server failed; its log says where")
