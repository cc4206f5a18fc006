"""What callers send."""

from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from chat.models import Role
from chat.services import members, streams
from core.api.fields import MAX_SEQ, Data, Flag, Id, Ids, Query, Shape, Text, Whole
from core.api.paging import PageQuery
from core.ids import MAX_ID_LENGTH
from core.text.jsontext import Json, dumps
from notifications import inputs as notification_inputs

MAX_MESSAGE_DATA_BYTES = 4096


class RequestId(Text):
    """Only ever compared, so unlike other ids it may hold a slash, as Base64 does."""

    def __init__(self, **options: Any) -> None:
        super().__init__(max_length=MAX_ID_LENGTH, allow_blank=True, trim_whitespace=False, **options)

    def to_internal_value(self, data: Any) -> str:
        return super().to_internal_value(str(data) if type(data) is int else data)


class MemberIds(Ids):
    def to_internal_value(self, data: Any) -> list[str]:
        if isinstance(data, list):
            members.check_size(len(data), field=str(self.field_name))
        return super().to_internal_value(data)


class MessageData(Data):
    def to_internal_value(self, data: Any) -> Json:
        if isinstance(data, dict) and len(dumps(data)) > MAX_MESSAGE_DATA_BYTES:
            raise serializers.ValidationError(f"At most {MAX_MESSAGE_DATA_BYTES} bytes, as JSON.")
        return super().to_internal_value(data)


@extend_schema_field(notification_inputs.ACTIONS.schema)
class Actions(serializers.Field[list[Json], Any, list[Json], Any]):
    """These are a message's buttons, which are written as a notification's are."""

    def to_internal_value(self, data: Any) -> list[Json]:
        try:
            return list(notification_inputs.ACTIONS.clean(data))
        except ValueError as error:
            path = getattr(error, "path", "")
            raise serializers.ValidationError({path: [str(error)]} if path else str(error)) from None


class NewChatSerializer(Shape):
    members = MemberIds(help_text="One other member and no title is the pair's direct chat.")
    title = Text(default="", allow_blank=True, allow_null=True)
    creator = Id(required=False, help_text="With an API key: a group's owner. By default the first member.")
    managed = Flag(
        required=False,
        help_text="With an API key: no owner, and only a key changes members and title. "
        "It is the default with a `key` and no `creator`.",
    )
    key = Id(
        default=None,
        allow_null=True,
        help_text="With an API key: your own id. The same key returns the same chat.",
    )
    tenant = Id(
        required=False, allow_null=True, help_text="With an API key: its alerts take this tenant's branding."
    )
    data = Data(default=None, allow_null=True, help_text="With an API key: for the members to see.")  # type: ignore[assignment]


class ChatChangeSerializer(Shape):
    title = Text(required=False, allow_blank=True)
    muted = Flag(required=False)
    archived = Flag(required=False, help_text="Takes it off your list, until a message comes.")
    frozen = Flag(required=False, help_text="With an API key: members can read, and change nothing.")
    data = Data(required=False, allow_null=True, help_text="With an API key. It replaces the earlier one.")  # type: ignore[assignment]


class ChatMembersSerializer(Shape):
    add = MemberIds(default=list)
    remove = MemberIds(default=list)


class RoleSerializer(Shape):
    role = serializers.ChoiceField(Role.choices)


class MemberRoleSerializer(RoleSerializer):
    user_id = Id()


class ChatReadSerializer(Shape):
    message_id = Id()


class TypingSerializer(Shape):
    active = Flag(default=True)


class NewMessageSerializer(Shape):
    content = Text(default="", allow_blank=True, trim_whitespace=False, help_text="Light Markdown.")
    request_id = RequestId(
        default=None, allow_null=True, help_text="A repeat returns the first message, and other text is 409."
    )
    reply_to = Id(default=None, allow_null=True, help_text="The id of the message to quote.")
    attachments = Ids(
        default=list, limit="BELFRY_CHAT_MAX_UNSENT_FILES", help_text="The ids of uploaded files."
    )
    sender = Id(required=False, help_text="With an API key: the member on whose behalf it posts.")
    data = MessageData(default=None, allow_null=True, help_text="Your own, such as a card. Up to 4 KB.")  # type: ignore[assignment]
    actions = Actions(default=None, allow_null=True, help_text="With an API key: its buttons.")
    streaming = Flag(default=False, help_text="With an API key: appends bring the rest of its text.")


class AppendSerializer(Shape):
    offset = Whole(help_text="How many code points come before this text.")
    text = Text(default="", allow_blank=True, trim_whitespace=False, max_length=streams.MAX_LENGTH)
    done = Flag(default=False, help_text="Ends the stream after this text.")


class ChoiceOfActionSerializer(Shape):
    action = Text(trim_whitespace=False)


class NewNoticeSerializer(Shape):
    content = Text(allow_blank=True, help_text="Plain text.")


class MessageChangeSerializer(Shape):
    content = Text(allow_blank=True, trim_whitespace=False)


class ReactSerializer(Shape):
    emoji = Text()
    active = Flag(default=True)


class UploadSerializer(Shape):
    file = serializers.FileField()


class FileQuery(Query):
    token = serializers.CharField(max_length=2000, help_text="As in the link.")
    thumbnail = serializers.BooleanField(default=False, help_text="Gives a picture at a size for lists.")


class ChatsQuery(PageQuery):
    requests = serializers.BooleanField(default=False, help_text="Lists strangers' requests instead.")
    archived = serializers.BooleanField(default=False, help_text="Lists the archived chats instead.")
    q = serializers.CharField(
        required=False, max_length=200, help_text="Words of the title or, without one, of a member's name."
    )
    tenant = Id(required=False, help_text="Only this tenant's.")
    key = Id(required=False, help_text="With an API key: the chat with this key.")
    user = Id(required=False, help_text="With an API key: only this user's.")


class HistoryQuery(PageQuery):
    cursor = None  # type: ignore[assignment]
    before = serializers.IntegerField(
        required=False, min_value=-MAX_SEQ, max_value=MAX_SEQ, help_text="A seq."
    )
    after = serializers.IntegerField(
        required=False, min_value=-MAX_SEQ, max_value=MAX_SEQ, help_text="A seq."
    )
    around = serializers.CharField(required=False, help_text="A message's id, or `unread`.")
    notices = serializers.BooleanField(default=False, help_text="Lists notices among the messages.")

    def validate(self, attrs: Any) -> Any:
        if len(given := [name for name in ("before", "after", "around") if name in attrs]) > 1:
            raise serializers.ValidationError({given[1]: "Give only one of before, after and around."})
        return attrs


class SearchQuery(PageQuery):
    q = serializers.CharField(max_length=200, help_text="Words that must all occur.")
    chat = serializers.CharField(required=False, help_text="The id of one chat to search.")
