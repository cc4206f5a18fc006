"""What `chat.selectors.describing` makes, for the OpenAPI file."""

from rest_framework import serializers

from accounts.api.serializers import PersonSerializer
from chat.api.inputs import Actions
from chat.models import Kind, NoticeKind, Role, StreamState
from core.api.fields import Data, Id, Ids, Shape, Text
from notifications.api.serializers.inbox import ActionTakenSerializer


class AttachmentSerializer(Shape):
    id = serializers.UUIDField()
    name = Text()
    size = serializers.IntegerField()
    content_type = Text()
    is_image = serializers.BooleanField()
    url = Text(help_text="A path on this server. It needs a member's token or cookie.")
    thumbnail_url = Text(allow_null=True, help_text="Likewise. Null if it is no picture.")


class ReactionSerializer(Shape):
    emoji = Text()
    user_ids = Ids()


class QuoteSerializer(Shape):
    id = serializers.UUIDField()
    seq = serializers.IntegerField(help_text="Negative for imported history.")
    sender = PersonSerializer(allow_null=True, help_text="Null once erased.")
    content = Text(allow_blank=True)
    deleted = serializers.BooleanField()
    blocked = serializers.BooleanField(help_text="The reader blocks its sender.")


class NoticeSerializer(Shape):
    kind = serializers.ChoiceField(NoticeKind.choices)
    actor = PersonSerializer(allow_null=True)
    users = PersonSerializer(many=True, help_text="Up to three of those concerned.")
    count = serializers.IntegerField(help_text="Of all those concerned.")
    title = Text(allow_null=True, allow_blank=True)


class MessageSerializer(QuoteSerializer):
    chat_id = serializers.UUIDField()
    html = Text(allow_blank=True, help_text="The content as HTML that is safe to insert.")
    data = Data(allow_null=True)  # type: ignore[assignment]
    actions = Actions()
    action_taken = ActionTakenSerializer(allow_null=True, help_text="The reader's own choice.")
    stream = serializers.ChoiceField(StreamState.choices, allow_null=True)
    request_id = Text(allow_null=True)
    created_at = serializers.DateTimeField()
    edited_at = serializers.DateTimeField(allow_null=True)
    deleted_by = Id(allow_null=True)
    reply_to = QuoteSerializer(allow_null=True)
    attachments = AttachmentSerializer(many=True)
    reactions = ReactionSerializer(many=True)
    notice = NoticeSerializer(required=False, help_text="Only on a notice, which is a line from nobody.")


class AppendedSerializer(Shape):
    id = serializers.UUIDField()
    offset = serializers.IntegerField(help_text="Of the next append.")
    stream = serializers.ChoiceField(StreamState.choices)


class FileLinkSerializer(Shape):
    url = serializers.URLField()
    thumbnail_url = serializers.URLField(allow_null=True, help_text="Null unless the file is a picture.")
    expires_at = serializers.DateTimeField()


class MessageLimitsSerializer(Shape):
    length = serializers.IntegerField(help_text="Of a message's text, in code points.")
    files = serializers.IntegerField(help_text="Of one message.")
    edit_seconds = serializers.FloatField(help_text="How long its sender can edit a message.")
    delete_seconds = serializers.FloatField(help_text="How long its sender can delete it for everyone.")


class HistorySerializer(Shape):
    results = MessageSerializer(many=True)
    next = serializers.URLField(allow_null=True, help_text="Older messages.")
    previous = serializers.URLField(allow_null=True, help_text="Newer messages.")
    seq = serializers.IntegerField(help_text="Subscribe after it to keep the page up to date.")
    limits = MessageLimitsSerializer(required=False, help_text="Only a member gets it.")


class RevisionSerializer(Shape):
    content = Text(allow_blank=True)
    written_at = serializers.DateTimeField()


class ChatSerializer(Shape):
    """The optional fields are a member's own view, which an API key does not get."""

    id = serializers.UUIDField()
    room = Text()
    seq = serializers.IntegerField()
    kind = serializers.ChoiceField(Kind.choices)
    title = Text(allow_blank=True)
    member_count = serializers.IntegerField()
    created_at = serializers.DateTimeField()
    active_at = serializers.DateTimeField()
    managed = serializers.BooleanField()
    frozen = serializers.BooleanField()
    data = Data(allow_null=True)  # type: ignore[assignment]
    tenant = Id(allow_null=True)
    key = Id(required=False, allow_null=True, help_text="Only an API key gets it.")
    peer = PersonSerializer(required=False, allow_null=True)
    people = PersonSerializer(
        many=True, required=False, help_text="Up to three others, in an untitled group."
    )
    archived = serializers.BooleanField(required=False)
    role = serializers.ChoiceField(Role.choices, required=False)
    muted = serializers.BooleanField(required=False)
    is_request = serializers.BooleanField(required=False, help_text="From a stranger, and not accepted.")
    asked_by = Id(required=False, allow_null=True, help_text="In a request: the id of whoever made it.")
    read_seq = serializers.IntegerField(required=False)
    unread_count = serializers.IntegerField(required=False)
    last_message = MessageSerializer(required=False, allow_null=True)


class ChatMemberSerializer(PersonSerializer):
    role = serializers.ChoiceField(Role.choices)
    joined_at = serializers.DateTimeField()
    delivered_seq = serializers.IntegerField()
    read_seq = serializers.IntegerField()
    online = serializers.BooleanField()
    last_seen = serializers.DateTimeField(allow_null=True)


class ChatMemberChangesSerializer(Shape):
    added = Ids()
    removed = Ids()
