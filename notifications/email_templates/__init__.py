"""A type's own email, in Liquid. It sees only the values that it is given, and its work is bounded."""

import secrets
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import product
from typing import NamedTuple

from core.text.jsontext import Json
from notifications.email_templates import engine, shapes
from notifications.email_templates.engine import TemplateError
from notifications.email_templates.limits import Budget, Output

# A template gets this for its reader's link, which the layout puts in its place. Nobody can guess it, so no
# user's text can have the link written into an address of their own.
UNSUBSCRIBE_URL = f"https://{secrets.token_hex(16)}.invalid/"


class Letter(NamedTuple):
    subject: str
    html: str
    text: str


def check(source: str) -> None:
    """Raises TemplateError, which gives the line."""
    engine.parse(source, escaping=True)


def render(email: Mapping[str, str], values: Json, absolute: Callable[[str], str] = str) -> Letter:
    """Raises TemplateError. An email without a `text` gets one that is made from its HTML.

    `absolute` gives the whole address for a relative link, or nothing if the link would not work.
    """
    sources = {name: email.get(name, "") for name in Letter._fields}
    templates = {name: engine.parse(source, escaping=name == "html") for name, source in sources.items()}
    html = shapes.Recorder(sources["html"])
    outputs = {"subject": Output(sources["subject"]), "html": html, "text": Output(sources["text"])}
    budget = Budget()
    for name, template in templates.items():
        with _explaining(name, sources[name]):
            template.render_with_context(engine.Context(template, values, budget), outputs[name])
    with _explaining("html", sources["html"]):
        page = shapes.Page(html, absolute, budget)
        text = outputs["text"].getvalue() if sources["text"] else page.text()
        return Letter(outputs["subject"].getvalue(), page.html(), text)


def missing(emails: Iterable[tuple[Mapping[str, str], Json]]) -> set[str]:
    """Returns the variables that these emails use, but that their values lack.

    A part that fails is read up to there. All of them together get the time of one.
    """
    names: set[str] = set()
    budget = Budget()
    for (email, values), name in product(emails, Letter._fields):
        source = email.get(name, "")
        with suppress(TemplateError), _explaining(name, source):
            template = engine.parse(source, escaping=name == "html")
            budget.spend()
            context = engine.Context(template, values, budget)
            context.missing = names
            template.render_with_context(context, Output(source))
    return names


@contextmanager
def _explaining(part: str, source: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # A filter may raise anything at a value that it did not expect.
        failure = engine.explained(error, source)
        failure.path = part
        raise failure from None
