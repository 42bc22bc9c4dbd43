"""A session that outlives its links."""

from __future__ import annotations

import contextlib
import random
import time
from collections.abc import Callable, Sequence

from bearings import _api
from bearings._api import Message
from bearings._link import Credentials, Link
from bearings.errors import BearingsError, RefusedError, UnavailableError

_FIRST_PAUSE_S, _LONGEST_PAUSE_S = 0.05, 1.0
_TIME_TO_SAY_GOODBYE_S = 0.3


class Session:
    """Connects when it is first used. When a link drops it tries each server in turn, and resumes."""

    def __init__(
        self, servers: Sequence[str], credentials: Credentials | None, open_session: Message
    ) -> None:
        self.open = open_session
        self.opened: Message = None  # The server's reply on the latest link that got one.
        self.restarts = 0  # How often the belief could not be resumed.
        self._servers = servers
        self._credentials = credentials
        self._link: Link | None = None
        self._attempt = random.randrange(len(servers))
        self._pause_s = _FIRST_PAUSE_S
        self._retry_at = 0.0
        self._failure: BearingsError | None = None  # Why there is no open link.

    def call(self, act: Callable[[Link, float], Message], timeout_s: float) -> Message:
        """Runs `act(link, deadline)` on an open and idle link, and again on another if that one drops."""
        if not 0 < timeout_s <= 86_400:
            raise ValueError(f"timeout_s is {timeout_s}, but must be above 0 and at most a day")
        deadline = time.monotonic() + timeout_s
        while True:
            try:
                return act(self._idle_link(deadline), deadline)
            except TimeoutError:
                if self._failure:
                    raise self._failure.with_traceback(None) from None
                server = self._servers[self._attempt % len(self._servers)]
                message = f"no answer from the server at {server} within {timeout_s:g} s"
                raise UnavailableError(message, "DEADLINE_EXCEEDED") from None
            except BearingsError as error:
                self._drop(error)
                if isinstance(error, RefusedError):
                    raise

    def exchange(self, request: Callable[[], Message], timeout_s: float) -> Message:
        """`request` is called once the session is open."""

        def send_and_receive(link: Link, deadline: float) -> Message:
            link.send(request())
            return link.receive(deadline)

        return self.call(send_and_receive, timeout_s)

    def close(self) -> None:
        if link := self._link:
            deadline = time.monotonic() + _TIME_TO_SAY_GOODBYE_S
            with contextlib.suppress(TimeoutError, BearingsError):
                link.receive(deadline)
                link.send(_api.LocalizeRequest(end={}))
                link.receive(deadline)
            link.close()
        self._link = None

    def _idle_link(self, deadline: float) -> Link:
        if self._link is None:
            time.sleep(max(0.0, min(self._retry_at, deadline) - time.monotonic()))
            if self._retry_at > deadline:
                raise TimeoutError
            self._link = Link(self._servers[self._attempt % len(self._servers)], self._credentials, self.open)
        # Anything but `opened` is the late response to a call that has given up on it.
        response = self._link.receive(deadline)
        if response is not None and response.HasField("opened"):
            self._prepare_to_resume(response.opened)
        return self._link

    def _prepare_to_resume(self, opened: Message) -> None:
        self.restarts += self.opened is not None and not opened.resumed
        self.opened = opened
        self.open.resume_token = opened.resume_token
        self.open.model.map_id = opened.model.map_id
        del self.open.setup.cameras[:]
        self.open.setup.cameras.extend(opened.cameras)
        self._pause_s = _FIRST_PAUSE_S
        self._failure = None

    def _drop(self, error: BearingsError) -> None:
        if self._link:
            self._link.close()
        self._link, self._failure = None, error
        self._attempt += 1
        # At random within the pause, so that a fleet does not come back all at once.
        self._retry_at = time.monotonic() + self._pause_s * random.uniform(0.5, 1)
        self._pause_s = min(2 * self._pause_s, _LONGEST_PAUSE_S)
