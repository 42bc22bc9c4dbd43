"""What a call can raise. "Not localized" and a bad frame are answers, not errors."""


class BearingsError(Exception):
    """`code` is gRPC's name for the cause, such as NOT_FOUND."""

    def __init__(self, message: str, code: str) -> None:
        super().__init__(message, code)
        self.code = code

    def __str__(self) -> str:
        return str(self.args[0])


class UnavailableError(BearingsError):
    """No answer came in time. The next call carries on with the same session."""


class RefusedError(BearingsError):
    """The server said no, and will again until the model, the options or the credentials change."""
