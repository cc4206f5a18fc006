"""A notification's words, in the active language. The result is plain text: whoever shows it escapes it."""

import functools
import re
from collections.abc import Callable, Mapping, Sequence
from urllib.parse import quote

from django.conf import settings
from django.utils.text import Truncator
from django.utils.translation import get_language, gettext, gettext_lazy, ngettext, pgettext_lazy

from core.text import languages
from core.text.jsontext import dumps
from notifications.catalog import Type
from notifications.models import Content
from notifications.models.content import MAX_HEADING_LENGTH

# The whole template language: a name in braces. It reaches no attribute, filter or format.
PLACEHOLDER = re.compile(r"\{(actor|title|entity_type|entity_id|message|others|data(?:\.[\w-]+)+)\}")

# An imported row's wording may start with this, so that it follows a rename.
_IMPORTED_ACTOR = "{actor} "

_THINGS = {
    "post": pgettext_lazy("direct object", "your post"),
    "comment": pgettext_lazy("direct object", "your comment"),
    "reply": pgettext_lazy("direct object", "your reply"),
    "thread": pgettext_lazy("direct object", "your thread"),
    "message": pgettext_lazy("direct object", "your message"),
    "photo": pgettext_lazy("direct object", "your photo"),
    "video": pgettext_lazy("direct object", "your video"),
    "article": pgettext_lazy("direct object", "your article"),
    "group": pgettext_lazy("direct object", "your group"),
}
_MENTIONS = {
    "post": gettext_lazy("%(actor)s mentioned you in a post"),
    "comment": gettext_lazy("%(actor)s mentioned you in a comment"),
    "reply": gettext_lazy("%(actor)s mentioned you in a reply"),
}


def words(
    content: Content, notification_type: Type, names: Sequence[str], people: int, locale: str
) -> tuple[str | None, str]:
    """Returns the title and the message. The type is in the reader's language already.

    `names` are those of the latest actors with an account, and `people` is how many there are in all.
    """
    actor = _list(names, people)
    title = content.title or (
        notification_type.title
        and Truncator(_fill(notification_type.title, content, actor).strip()).chars(MAX_HEADING_LENGTH)
    )
    if people > 1 and notification_type.grouped_template:
        template = _plural(
            notification_type.grouped_template, notification_type.grouped_in, locale, people - 1
        )
        return title or None, _fill(template, content, _list(names[:1], 1), others=people - 1).strip()
    return title or None, _message(content, notification_type, actor, people, is_named=bool(names))


def missing(content: Content, notification_type: Type) -> set[str]:
    """Returns the placeholders in its title and its message that the content has no value for."""
    title = "" if content.title else notification_type.title
    is_used = not content.message or "{message}" in notification_type.template
    names = PLACEHOLDER.findall(f"{title} {notification_type.template if is_used else ''}")
    # A notification without an actor is from "Someone", which leaves no gap.
    return {name for name in names if name != "actor" and not _fill(f"{{{name}}}", content, "")}


def _plural(forms: Mapping[str, str], language: str, locale: str, others: int) -> str:
    """A type's own wording is taken for English, unless it has forms that English lacks."""
    language = language or (settings.LANGUAGE_CODE if forms.keys() <= {"one", "other"} else locale)
    return forms.get(languages.plural_category(language, others), forms["other"])


def _message(content: Content, notification_type: Type, actor: str, people: int, *, is_named: bool) -> str:
    wants_template = not content.message or people > 1 or "{message}" in notification_type.template
    # Nothing is left of it when its values were not sent, or have been erased.
    if (
        wants_template
        and notification_type.template
        and (filled := _fill(notification_type.template, content, actor).strip())
    ):
        return filled
    if content.message and people == 1:
        if content.send_id is None and content.message.startswith(_IMPORTED_ACTOR):
            return f"{actor} {content.message.removeprefix(_IMPORTED_ACTOR)}"
        return content.message
    if not (is_named or notification_type.built_in):
        return _then(gettext("You have a notification"), content.entity_title)
    return _built_in(content, actor, people)


def link(content: Content) -> str | None:
    if content.entity_url:
        return content.entity_url
    if content.entity_id and settings.BELFRY_ENTITY_LINK:
        return _fill(settings.BELFRY_ENTITY_LINK, content, "", lambda value: quote(value, safe=""))
    return None


def key_from(template: str, content: Content) -> str:
    """Fills a template whose result is compared and never shown. So `{actor}` is the actor's id."""
    return template and _fill(template, content, content.actor_id or "")


def _list(names: Sequence[str], people: int) -> str:
    """Those without a name are only counted."""
    named = dict(zip(("first", "second"), names, strict=False))
    others = people - len(named)
    match len(named), others:
        case 0, 1:
            return gettext("Someone")
        case 0, _:
            text = ngettext("%(count)d person", "%(count)d people", others)
        case 1, 0:
            return names[0]
        case 1, _:
            text = ngettext("%(first)s and %(count)d other", "%(first)s and %(count)d others", others)
        case _, 0:
            text = gettext("%(first)s and %(second)s")
        case _:
            text = ngettext(
                "%(first)s, %(second)s and %(count)d other",
                "%(first)s, %(second)s and %(count)d others",
                others,
            )
    return text % {**named, "count": others}


def _built_in(content: Content, actor: str, people: int) -> str:
    about, title = content.entity_type, content.entity_title
    values = {"actor": actor, "title": title, "thing": _thing(about, title)}
    names_group = bool(title) and about != "post"
    place = content.data.get("posted_in")
    quoted = content.data.get("quoted_comment")
    if people == 1 and content.type in {"comment", "reply"} and quoted and isinstance(quoted, str):
        if content.type == "comment":
            text = gettext("%(actor)s commented on %(thing)s")
        else:
            text = gettext("%(actor)s replied to %(thing)s")
        return _then(text % (values | {"thing": _thing(about, "")}), quoted)
    match content.type:
        case "like":
            text = ngettext("%(actor)s liked %(thing)s", "%(actor)s liked %(thing)s", people)
        case "comment":
            if about == "comment":  # The entity is the new comment, and not what it is on.
                return _then(gettext("%(actor)s left you a comment") % values, title)
            text = gettext("%(actor)s commented on %(thing)s")
        case "reply":
            if about in {"", "reply"} or content.data.get("in_thread"):
                return _then(gettext("%(actor)s replied to you") % values, title)
            text = gettext("%(actor)s replied to %(thing)s")
        case "mention" if place:
            return _then(gettext("%(actor)s mentioned you in %(title)s") % (values | {"title": place}), title)
        case "mention":
            return _then(str(_MENTIONS.get(about, gettext("%(actor)s mentioned you"))) % values, title)
        case "follow":
            text = ngettext("%(actor)s started following you", "%(actor)s started following you", people)
        case "group_invite" if title:
            text = gettext("%(actor)s invited you to join %(title)s")
        case "group_invite":
            text = gettext("%(actor)s invited you to join a group")
        case "group_join" if title:
            text = ngettext("%(actor)s joined %(title)s", "%(actor)s joined %(title)s", people)
        case "group_join":
            text = ngettext("%(actor)s joined your group", "%(actor)s joined your group", people)
        case "group_post" if place:
            return _then(gettext("%(actor)s posted in %(title)s") % (values | {"title": place}), title)
        case "group_post" if names_group:
            text = gettext("%(actor)s posted in %(title)s")
        case "group_post":
            return _then(gettext("%(actor)s posted in your group") % values, title)
        case _:
            return _then(gettext("You have a notification from %(actor)s") % values, title)
    return text % values


def _thing(entity_type: str, title: str) -> str:
    thing = _thing_in(get_language(), entity_type)
    return gettext("%(thing)s “%(title)s”") % {"thing": thing, "title": title} if title else thing


@functools.lru_cache(maxsize=1024)
def _thing_in(language: str | None, entity_type: str) -> str:
    """`language` is the active one. A page of an inbox asks for the same few words fifty times."""
    # Translators: the adopter's own word for a kind of thing, which is likely to be English.
    other = gettext("your %(kind)s") % {"kind": entity_type.replace("_", " ")}
    return str(_THINGS.get(entity_type or "post", other))


def _then(sentence: str, title: str) -> str:
    return (
        gettext("%(sentence)s: “%(title)s”") % {"sentence": sentence, "title": title} if title else sentence
    )


def _fill(
    template: str, content: Content, actor: str, escape: Callable[[str], str] = str, *, others: int = 0
) -> str:
    values = {
        "actor": actor,
        "title": content.entity_title,
        "entity_type": content.entity_type,
        "entity_id": content.entity_id,
        "message": content.message,
        "others": str(others),
    }

    def substitute(match: re.Match[str]) -> str:
        name = match[1]
        value = values[name] if name in values else _reach(content.data, name.split(".")[1:])
        return escape("" if value is None else value if isinstance(value, str) else dumps(value).decode())

    return PLACEHOLDER.sub(substitute, template)


def _reach(value: object, path: Sequence[str]) -> object:
    """Through objects by name, and through lists by a number from 0."""
    for step in path:
        if isinstance(value, list):
            value = {str(index): item for index, item in enumerate(value)}
        value = value.get(step) if isinstance(value, dict) else None
    return value
