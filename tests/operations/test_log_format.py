import json
import logging

import pytest
from django.db import IntegrityError, OperationalError, transaction
from django.urls import resolve

from accounts.auth.tokens import issue_tokens
from accounts.models import User
from core.http import request_id
from operations.logs import JsonFormatter, TextFormatter

PRIVATE = "meet me at noon"
logger = logging.getLogger("belfry.test")


@pytest.fixture(params=[JsonFormatter, TextFormatter])
def written(request, caplog):
    caplog.handler.setFormatter(request.param())
    return lambda: caplog.text


def test_a_line_is_json_with_the_request_id_and_extras(caplog):
    caplog.handler.setFormatter(JsonFormatter())
    with request_id.using("abc"):
        logger.warning("Two\nlines %s", "\ud800", extra={"send_id": "7", "thing": object()})

    entry = json.loads(caplog.text)

    assert entry.keys() == {"time", "level", "logger", "pid", "message", "request_id", "send_id"}
    assert (entry["message"], entry["request_id"], entry["send_id"]) == ("Two\nlines ?", "abc", "7")


def test_an_exception_keeps_its_place_and_kind_but_not_its_value(written):
    try:
        try:
            int(PRIVATE)
        except ValueError as error:
            raise KeyError(PRIVATE) from error
    except KeyError as error:
        logger.exception("Task raised %s", repr(error))
        logger.warning("It failed: %s", error)

    assert PRIVATE not in written()
    assert all(part in written() for part in ("ValueError", "It failed: KeyError", "test_log_format.py"))


def test_a_refused_row_is_not_quoted(written, owner):
    User.objects.update(username=PRIVATE)
    with pytest.raises(IntegrityError) as refusal, transaction.atomic():
        User.objects.create(username=PRIVATE)

    logger.error("Failed", exc_info=refusal.value)

    assert "IntegrityError" in written()
    assert PRIVATE not in written()


def test_an_outage_says_what_happened(written):
    logger.warning("The database failed: %s", OperationalError("connection refused"))

    assert "connection refused" in written()


def test_keys_tokens_and_passwords_in_urls_are_removed(written, owner):
    secrets = ["bfy_" + "a1" * 24, issue_tokens(owner)["access"], "whsec_c2VjcmV0c2VjcmV0", "hunter2"]

    logger.warning("%s %s %s redis://:%s@redis:6379", *secrets)

    assert [secret for secret in secrets if secret in written()] == []
    assert "@redis:6379" in written()


def test_a_failed_request_is_named_by_its_route(written, rf):
    request = rf.get("/api/v1/users/secret-part")
    request.resolver_match, request.id = resolve(request.path), "abc"

    logger.error("Internal Server Error: %s", request.path, extra={"request": request})

    assert "secret-part" not in written()
    assert "/api/v1/users/<str:user_id>" in written()
    assert "abc" in written()
