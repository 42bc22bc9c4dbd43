"""One connection to one server, with one stream on it."""

from __future__ import annotations

import queue
import threading
import time
from dataclasses import dataclass, field
from pathlib import Path

import grpc  # type: ignore[import-untyped]

from bearings import _api
from bearings._api import Message
from bearings.errors import BearingsError, RefusedError, UnavailableError

_SERVICE = "/bearings.v1.LocalizationService/"
_OPTIONS = [
    ("grpc.use_local_subchannel_pool", 1),  # Or a new link would inherit an old one's wait to reconnect.
    ("grpc.enable_http_proxy", 0),
    ("grpc.enable_retries", 0),
    ("grpc.min_reconnect_backoff_ms", 5000),  # Despite its name, the time to connect.
    # A dead link is noticed in 8 s, and a stall of up to 6 s is ridden out.
    ("grpc.keepalive_time_ms", 2000),
    ("grpc.keepalive_timeout_ms", 6000),
    ("grpc.http2.ping_timeout_ms", 6000),
    ("grpc.http2.max_pings_without_data", 0),
]
# Any other code is the link's doing, a proxy's, or that of a server that is busy or stopping.
_REFUSALS = {
    "ABORTED",
    "FAILED_PRECONDITION",
    "INVALID_ARGUMENT",
    "NOT_FOUND",
    "PERMISSION_DENIED",
    "UNAUTHENTICATED",
    "UNIMPLEMENTED",
}


@dataclass(frozen=True)
class Credentials:
    tls: grpc.ChannelCredentials
    token: str = field(repr=False)

    @staticmethod
    def read(folder: Path) -> Credentials:
        """A client's folder from `bearings-server credentials`."""
        key, certificate, token = (
            path.read_bytes() if path.exists() else None
            for path in (folder / "client.key", folder / "client.pem", folder / "token")
        )
        authority = (folder / "ca.pem").read_bytes()
        if (key is None) != (certificate is None):
            raise ValueError(f"{folder} needs both client.pem and client.key, or neither")
        word = (token or b"").strip()
        if not all(0x20 < byte < 0x7F for byte in word):
            raise ValueError(f"{folder / 'token'} must hold one word of ASCII")
        return Credentials(grpc.ssl_channel_credentials(authority, key, certificate), word.decode())


class Link:
    """Opens a session in the background. At most one request is unanswered at a time.

    A call that runs out of time raises TimeoutError and leaves the link usable. After a BearingsError it
    is dead.
    """

    def __init__(self, address: str, credentials: Credentials | None, open_session: Message) -> None:
        self.address = address
        self._secure = credentials is not None
        if credentials:
            self._channel = grpc.secure_channel(address, credentials.tls, _OPTIONS)
        else:
            self._channel = grpc.insecure_channel(address, _OPTIONS)
        token = credentials.token if credentials else ""
        self._metadata = [("authorization", f"Bearer {token}")] if token else []
        self._requests: queue.SimpleQueue[Message] = queue.SimpleQueue()
        self._responses: queue.SimpleQueue[Message | BearingsError] = queue.SimpleQueue()
        self._unanswered = False
        self.send(_api.LocalizeRequest(open=open_session))
        localize = self._channel.stream_stream(
            _SERVICE + "Localize", _api.LocalizeRequest.SerializeToString, _api.LocalizeResponse.FromString
        )
        self._call = localize(iter(self._requests.get, None), metadata=self._metadata)
        threading.Thread(target=self._keep_reading, name="bearings", daemon=True).start()

    def send(self, request: Message) -> None:
        self._unanswered = True
        self._requests.put(request)

    def receive(self, deadline: float) -> Message | None:
        """The response to the last request, or None if that has been received already."""
        if not self._unanswered:
            return None
        try:
            response = self._responses.get(timeout=max(0.0, deadline - time.monotonic()))
        except queue.Empty:
            raise TimeoutError from None
        if isinstance(response, BearingsError):
            raise response
        self._unanswered = False
        return response

    def locate(self, request: Message, deadline: float) -> Message:
        call = self._channel.unary_unary(
            _SERVICE + "Locate", _api.LocateRequest.SerializeToString, _api.LocateResponse.FromString
        )
        try:
            return call(request, timeout=max(0.0, deadline - time.monotonic()), metadata=self._metadata)
        except grpc.RpcError as error:
            if error.code() == grpc.StatusCode.DEADLINE_EXCEEDED:
                raise TimeoutError from None
            raise self._explain(error) from None

    def close(self) -> None:
        self._call.cancel()
        self._requests.put(None)
        self._channel.close()

    def _keep_reading(self) -> None:
        try:
            for response in self._call:
                self._responses.put(response)
            self._responses.put(UnavailableError(f"{self.address} has ended the stream", "UNAVAILABLE"))
        except grpc.RpcError as error:
            self._responses.put(self._explain(error))

    def _explain(self, error: grpc.RpcError) -> BearingsError:
        code, detail = error.code().name, error.details() or ""
        if code in _REFUSALS:
            return RefusedError(detail, code)
        # A server that speaks TLS hangs up on plain text without a word.
        hung_up = not self._secure and ("Socket closed" in detail or "reset by peer" in detail)
        hint = " (does it need credentials?)" if hung_up else ""
        return UnavailableError(f"no answer from the server at {self.address}: {detail}{hint}", code)
