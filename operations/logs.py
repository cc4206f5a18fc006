"""Log lines as JSON or text, without secrets or what users wrote.

Belfry's own calls pass neither. The formatters deal with what arrives by accident: in an exception's
message, in a path, or from a library.
"""

import logging
import re
import traceback
from datetime import UTC, datetime
from typing import Any

import orjson
from django.http import HttpRequest

from core.http import request_id

# A record with this attribute stands for the lines of many requests, since a record costs more than a call.
LINES = "request_lines"

_SECRETS = re.compile(
    # These are API keys, webhook secrets and JWTs.
    r"bfy_[0-9a-f]{16,}|whsec_[\w+/=]+|eyJ[\w-]{6,}+\.[\w.-]+"
    r"|(?<=://)[^/\s:@]*+:[^/\s]+(?=@)"  # This is a password in a URL.
)
# Their messages describe code or the network. Any other may quote the value that caused it.
_SAFE_TO_QUOTE = {
    "AttributeError",
    "ConnectionError",
    "DisallowedHost",
    "ImportError",
    "InterfaceError",
    "NameError",
    "NoReverseMatch",
    "OperationalError",
    "TemplateDoesNotExist",
    "TimeoutError",
    "TypeError",
}
_MIN_QUOTED_LENGTH = 4
_RECORDS_OWN = {*vars(logging.makeLogRecord({})), "message", "asctime"}


def route_of(request: HttpRequest) -> str:
    """Returns the URL pattern, since the path of an unsubscribe or reset link holds a token."""
    return f"/{request.resolver_match.route}" if request.resolver_match else "(no route)"


def describe(error: BaseException) -> str:
    name = type(error).__name__
    if isinstance(error, OSError) and error.errno and error.strerror:
        return f"{name}: {error.strerror}"
    if any(kind.__name__ in _SAFE_TO_QUOTE for kind in type(error).__mro__):
        return f"{name}: {str(error).partition(chr(10))[0]}"
    # PostgreSQL's error names the rule that was broken apart from the row that broke it.
    constraint = getattr(getattr(error, "diag", None), "constraint_name", None)
    return f"{name}: {constraint}" if constraint else name


class JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        entry = _entry(record)
        if (lines := getattr(record, LINES, None)) is None:
            return orjson.dumps(entry).decode()
        for line in lines:  # Callers choose these two, and nothing else.
            line["request_id"], line["address"] = _scrub(line["request_id"]), _scrub(line["address"])
        return b"\n".join([orjson.dumps(entry | line) for line in lines]).decode()


class TextFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        entry = _entry(record)
        parts = [entry["time"], entry["level"], f"{entry['logger']}:", entry["message"]]
        if "request_id" in entry:
            parts.append(f"[{entry['request_id']}]")
        return "\n".join(filter(None, [" ".join(parts), entry.get("exception")]))


def _entry(record: logging.LogRecord) -> dict[str, Any]:
    request = getattr(record, "request", None)
    errors = _chain(record.exc_info[1] if record.exc_info else None)
    message = _message(record, errors)
    if isinstance(request, HttpRequest) and len(request.path) > 1:
        for path in (request.path, request.path.encode("unicode_escape").decode()):
            message = message.replace(path, route_of(request))
    entry = {
        **{
            name: value
            for name, value in vars(record).items()
            if name not in _RECORDS_OWN and isinstance(value, str | int | float)
        },
        "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
        "level": record.levelname,
        "logger": record.name,
        "pid": record.process,
        "message": message,
    }
    # Django logs a failed request after the middleware that set the id has returned.
    if current := request_id.current() or getattr(request, "id", ""):
        entry.setdefault("request_id", current)
    if errors:
        entry["exception"] = "\n".join(
            "".join(["Traceback:\n", *traceback.format_tb(error.__traceback__), describe(error)])
            for error in reversed(errors)
        )
    return {name: _scrub(value) if isinstance(value, str) else value for name, value in entry.items()}


def _message(record: logging.LogRecord, errors: list[BaseException]) -> str:
    message = record.getMessage()
    given = [record.msg, *record.args] if isinstance(record.args, tuple) else [record.msg]
    for error in [*errors, *(value for value in given if isinstance(value, BaseException))]:
        quoted = repr(error) if repr(error) in message else str(error)
        if len(quoted) >= _MIN_QUOTED_LENGTH:
            message = message.replace(quoted, describe(error))
    return message


def _chain(error: BaseException | None) -> list[BaseException]:
    chain: list[BaseException] = []
    while error is not None and error not in chain:
        chain.append(error)
        error = error.__cause__ or (None if error.__suppress_context__ else error.__context__)
    return chain


def _scrub(text: str) -> str:
    return _SECRETS.sub("[removed]", text).encode(errors="replace").decode()
