"""What a type or a category may hold. The one check of it, and the source of its OpenAPI schema."""

import re
from collections.abc import Callable, Mapping
from typing import Any

from core.text import languages
from core.text.jsontext import Json
from notifications import channels, email_templates, inputs, mailboxes
from notifications.email_templates.limits import MAX_BODY_LENGTH, MAX_SUBJECT_LENGTH
from notifications.inputs import FieldError, Input, Object
from notifications.models import Channel
from notifications.models.content import MAX_HEADING_LENGTH
from notifications.models.types import MAX_TEMPLATE_LENGTH, MAX_TYPE_LENGTH
from notifications.wording import PLACEHOLDER

MAX_SECONDS = 31 * 24 * 3600
MAX_THROTTLE_LIMIT = 1000
MAX_TRANSLATIONS = 1000

_KEY = re.compile(rf"[a-z][a-z0-9_.-]{{0,{MAX_TYPE_LENGTH - 1}}}")
_NAMES = "actor, title, entity_type, entity_id, message or data.NAME"


def _template(limit: int, *, grouped: bool = False) -> Input:
    def clean(value: Any) -> str:
        if not inputs.clean_text(value, limit).strip():
            raise ValueError(f"Send 1 to {limit} characters.")
        if re.search("[{}]", PLACEHOLDER.sub("", value)) or ("{others}" in value and not grouped):
            raise ValueError(f"Braces may hold only {'others, ' if grouped else ''}{_NAMES}.")
        return str(value)

    return Input(clean, inputs.text(limit, blank=False).schema)


def _liquid(limit: int) -> Input:
    def clean(value: Any) -> str:
        email_templates.check(source := inputs.clean_text(value, limit))
        return source

    return Input(clean, inputs.text(limit).schema)


def _by_key(check_key: Callable[[str], None], entry: Input, most: int) -> Input:
    def clean(value: Any) -> Json:
        if not isinstance(value, Mapping) or len(value) > most:
            raise ValueError(f"Send a JSON object with up to {most} entries.")
        cleaned = {}
        for key, given in value.items():
            try:
                check_key(key)
                cleaned[key] = entry.clean(given)
            except ValueError as error:
                raise FieldError(inputs.path_of(error, under=key), str(error)) from None
        return cleaned

    return Input(clean, {"type": "object", "additionalProperties": entry.schema})


def _check_outbound(name: str) -> None:
    if name == Channel.IN_APP or name not in channels.names():
        raise ValueError(f"A delay is for one of {', '.join(channels.outbound())}.")


def _check_language(tag: str) -> None:
    if not languages.is_known(tag):
        raise ValueError("Use a language tag, such as pl or pt-BR.")


def _clean_key(value: Any) -> str:
    if not (isinstance(value, str) and _KEY.fullmatch(value)):
        raise ValueError(f"Use up to {MAX_TYPE_LENGTH} of a-z, 0-9, _, . and -, starting with a letter.")
    return value


def _translations(text: Input, words: Object) -> Input:
    """Each language has either the one text, or an object of words."""
    either = Input(
        lambda value: words.clean(value) if isinstance(value, Mapping) else text.clean(value),
        {"oneOf": [text.schema, words.schema]},
    )
    by_language = _by_key(_check_language, either, MAX_TRANSLATIONS)

    def clean(value: Any) -> Json:
        cleaned, seen = by_language.clean(value), set()
        for tag in cleaned:
            if languages.normal(tag) in seen:
                raise FieldError(tag, "This language is given twice.")
            seen.add(languages.normal(tag))
        return dict(cleaned)

    return Input(clean, by_language.schema)


KEY = Input(_clean_key, {"type": "string", "pattern": f"^{_KEY.pattern}$"})

_TEMPLATE = _template(MAX_TEMPLATE_LENGTH)
_SECONDS = inputs.whole(0, MAX_SECONDS)
_WORDS: dict[str, Input | Object] = {
    "label": inputs.text(100),
    "template": _TEMPLATE.explained("Such as: {actor} shipped {data.order.id}"),
    "title": _template(MAX_HEADING_LENGTH).explained("A template too. A send's title wins."),
    "grouped_template": Object(
        "GroupedTemplate",
        dict.fromkeys(languages.PLURAL_CATEGORIES, _template(MAX_TEMPLATE_LENGTH, grouped=True)),
        required=("other",),
    ),
    "email": Object(
        "EmailTemplate",
        {
            "subject": _liquid(MAX_SUBJECT_LENGTH),
            "html": _liquid(MAX_BODY_LENGTH),
            "text": _liquid(MAX_BODY_LENGTH),
            "from": mailboxes.MAILBOX,
            "reply_to": mailboxes.MAILBOX,
        },
        required=("subject", "html"),
    ),
}
_LABEL = inputs.text(100, blank=False)

CATEGORY = Object(
    "Category",
    {
        "label": inputs.text(100),
        "translations": _translations(
            _LABEL, Object("CategoryTranslation", {"label": _LABEL}, required=("label",))
        ).explained("By language: a label, or an object that holds one."),
    },
)
TYPE = Object(
    "Type",
    {
        **_WORDS,
        "translations": _translations(_TEMPLATE, Object("Translation", _WORDS)).explained(
            "By language: a template, or an object with other words too."
        ),
        "category": KEY.explained("People can choose for all the types of a category at once."),
        "listed": inputs.FLAG.explained("False leaves it off the settings pages."),
        "digest": inputs.FLAG.explained(
            "Whether its email waits for the user's digest. By default it does, unless it has its own email."
        ),
        "grouped": inputs.FLAG,
        "required": inputs.FLAG.explained(
            "It goes at once on all its channels, whatever its user has chosen."
        ),
        "dedupe_window": _SECONDS.explained("Seconds; 0 for never."),
        "delays": _by_key(_check_outbound, _SECONDS, 20).explained("Seconds, by channel."),
        "batch_window": _SECONDS.explained("Seconds in which those about one entity make one alert."),
        "batch_key": _TEMPLATE.explained("What a batch is about, in place of the entity: {data.project}"),
        "throttle": Object(
            "Throttle",
            {
                "limit": inputs.whole(1, MAX_THROTTLE_LIMIT),
                "window": inputs.whole(1, MAX_SECONDS),
                "key": _TEMPLATE.explained("Each of its values has a limit of its own: {data.project}"),
            },
            required=("limit", "window"),
        ),
    },
)
