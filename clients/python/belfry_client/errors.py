from contextlib import suppress
from typing import Any

import httpx


class BelfryError(Exception):
    """A call has failed.

    `status` is None if no answer came. `fields` maps a path such as `sends.3.type` to its messages.
    """

    def __init__(
        self,
        message: str,
        *,
        status: int | None = None,
        code: str = "",
        fields: dict[str, list[str]] | None = None,
        retry_after: float | None = None,
    ) -> None:
        super().__init__(message)
        self.message, self.status, self.code = message, status, code
        self.fields, self.retry_after = fields or {}, retry_after
        # For a call that was split, this is the result of the parts before the one that failed.
        self.done: Any = None

    def __str__(self) -> str:
        details = [f"{name}: {message}" for name, messages in self.fields.items() for message in messages]
        new = [detail for detail in details if detail not in self.message]
        return " ".join([f"{self.status or 'No answer'} ({self.code}):", self.message, *new])

    @property
    def is_temporary(self) -> bool:
        """Returns whether the same call may succeed later."""
        return self.status is None or self.status in {408, 429} or self.status >= 500


def refusal_in(response: httpx.Response) -> BelfryError:
    pause = response.headers.get("Retry-After", "")
    known: dict[str, Any] = {
        "status": response.status_code,
        "retry_after": float(pause) if pause.isdecimal() else None,
    }
    with suppress(ValueError, LookupError, TypeError):
        error = response.json()["error"]
        return BelfryError(error["message"], code=error["code"], fields=error.get("fields"), **known)
    return not_from_belfry(response, **known)


def not_from_belfry(response: httpx.Response, **known: Any) -> BelfryError:
    message = (
        f"The answer from {response.url.copy_with(query=None)} is not Belfry's. Check the URL and any proxy."
    )
    return BelfryError(message, code="unexpected_answer", **{"status": response.status_code, **known})
