"""The queue holds ids. When an alert is due, its source says what it reads."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from accounts.models import User
from core.text.jsontext import Json
from notifications.email_templates import Letter
from notifications.transports.base import Action

INBOX = "notification"  # the source whose refs are notifications
TEST = "test"  # the source that no preference stops


class Waiting(NamedTuple):
    user: User
    ref: str
    room: str
    seq: int
    required: bool = False  # it goes even if it has been read


@dataclass(frozen=True)
class Description:
    title: str
    body: str = ""
    url: str = ""  # absolute, or a path of Belfry's
    acknowledged: bool = False  # a device has it, so it needs no push
    data: Mapping[str, str] = field(default_factory=dict)  # ids for an app's deep link
    actor_id: str | None = None  # so that a block stops it
    entity: str = ""  # as type:id, so that a mute stops it
    room: str = ""  # likewise, if it is not the alert's own
    image: str = ""
    icon: str = ""
    actions: Sequence[Action] = ()
    tenant: Json | None = None  # its id and branding
    letter: Callable[[], Letter] | None = None  # writes its type's own email, or raises TemplateError
    # Words a whole batch, of which this is the newest.
    together: Callable[[Sequence["Description"]], "Description"] | None = None

    @property
    def tenant_id(self) -> str | None:
        return self.tenant["id"] if self.tenant else None

    def without_choice_links(self) -> "Description":
        return replace(self, actions=[replace(each, choice_url="#") for each in self.actions])


# By source. Just before sending it gives each alert's content, or the reason why it is no longer wanted, such
# as "read" or "deleted". The readers' language is active.
sources: dict[str, Callable[[Sequence[Waiting]], Sequence[Description | str]]] = {}
