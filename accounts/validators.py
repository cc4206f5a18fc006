import functools
import re
import zoneinfo

from django.core.exceptions import ValidationError

from core.ids import ID_RULE, is_id
from core.text import link_schemes

_LANGUAGE_TAG = re.compile(r"[A-Za-z]{2,3}([-_][A-Za-z0-9]{2,8})*")
_E164 = re.compile(r"\+[1-9][0-9]{6,14}")


@functools.cache
def timezone_names() -> frozenset[str]:
    return frozenset(zoneinfo.available_timezones() - {"localtime", "Factory"})


def validate_id(value: str) -> None:
    if not is_id(value):
        raise ValidationError(ID_RULE)


def validate_timezone(value: str) -> None:
    if value not in timezone_names():
        raise ValidationError("Use an IANA time zone name, such as Europe/Berlin.")


def validate_phone(value: str) -> None:
    if not _E164.fullmatch(value):
        raise ValidationError("Use E.164: a plus, the country code and digits only, such as +14155550123.")


def validate_avatar(value: str) -> None:
    try:
        link_schemes.clean(value, image=True)
    except ValueError as error:
        raise ValidationError(str(error)) from None


def validate_locale(value: str) -> None:
    """Checks the form of a language tag.

    Any language may be named. One that Belfry has no words for reads English.
    """
    if not _LANGUAGE_TAG.fullmatch(value):
        raise ValidationError("Use a language tag, such as en or pt-BR.")
