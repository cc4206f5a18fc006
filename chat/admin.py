"""Lists and searches never touch what people wrote. A row's page shows it, and opening that is logged."""

from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html_join
from django.utils.http import urlencode

from accounts.models import User
from chat.models import (
    Acceptance,
    AlertJob,
    Attachment,
    Chat,
    Choice,
    Decline,
    HiddenMessage,
    Member,
    Message,
    Notice,
    Reaction,
    ReceiptClock,
    Revision,
    SearchText,
    Stream,
    StreamPart,
)
from chat.services import chats, members, messages, retention
from core.admin import ReadOnlyAdmin


def _links(pk: object, **lists: str) -> str:
    query = urlencode({"q": str(pk)})
    links = ((reverse(f"admin:chat_{model}_changelist"), query, label) for model, label in lists.items())
    return format_html_join(" · ", '<a href="{}?{}">{}</a>', links)


@admin.register(Chat)
class ChatAdmin(ReadOnlyAdmin):
    list_display = ["id", "kind", "title", "managed", "frozen", "created_at", "active_at"]
    fields = [
        "id",
        "kind",
        "title",
        "key",
        "tenant",
        "managed",
        "frozen",
        "data",
        "room",
        "created_at",
        "active_at",
        "contents",
    ]
    list_filter = ["kind"]
    search_fields = ["=id", "=room", "=key", "=tenant", "title"]
    actions = ["freeze", "unfreeze"]

    def contents(self, chat: Chat) -> str:
        return _links(
            chat.id, member="Members", message="Messages", notice="Notices", attachment="Attachments"
        )

    @admin.action(description="Freeze", permissions=["operate"])
    def freeze(self, request: HttpRequest, queryset: QuerySet[Chat]) -> None:
        self._set_frozen(request, queryset, frozen=True)

    @admin.action(description="Unfreeze", permissions=["operate"])
    def unfreeze(self, request: HttpRequest, queryset: QuerySet[Chat]) -> None:
        self._set_frozen(request, queryset, frozen=False)

    def _set_frozen(self, request: HttpRequest, queryset: QuerySet[Chat], *, frozen: bool) -> None:
        chosen = self.selected(queryset)
        for chat in chosen:
            chats.govern_chat(chat=chat, changes={"frozen": frozen})
        self.report(request, chosen, "Frozen" if frozen else "Unfrozen")


@admin.register(Notice)
class NoticeAdmin(ReadOnlyAdmin):
    private = True
    list_display = ["id", "chat_id", "seq", "kind", "created_at"]
    search_fields = ["=id", "=chat"]


@admin.register(Member)
class MemberAdmin(ReadOnlyAdmin):
    list_display = ["id", "chat", "user", "role", "standing", "joined_at"]
    search_fields = ["=chat", "=user"]
    actions = ["remove"]

    @admin.action(description="Remove from the chat", permissions=["operate"])
    def remove(self, request: HttpRequest, queryset: QuerySet[Member]) -> None:
        chosen = self.selected(queryset)
        self.confirm(request, chosen, "They lose the chat. The admin cannot add them again.")
        for member in chosen:
            members.change_members(actor=None, chat=member.chat, remove=[member.user_id])
        self.report(request, chosen, "Removed")


@admin.register(Message)
class MessageAdmin(ReadOnlyAdmin):
    private = True
    list_display = ["id", "chat_id", "seq", "sender", "created_at", "edited_at", "deleted_at"]
    fields = [
        "chat",
        "seq",
        "sender",
        "content",
        "data",
        "actions_offered",
        "stream",
        "created_at",
        "edited_at",
        "deleted_at",
        "deleted_by",
        "more",
    ]
    search_fields = ["=id", "=chat", "=sender"]
    search_help_text = "The id of a message or a chat, or a sender."
    actions = ["remove"]

    @admin.display(description="Actions")
    def actions_offered(self, message: Message) -> str:
        return ", ".join(f"{action['label']} ({action['id']})" for action in message.actions or ())

    def more(self, message: Message) -> str:
        return _links(
            message.id,
            revision="Earlier text",
            attachment="Attachments",
            reaction="Reactions",
            choice="Choices",
        )

    @admin.action(description="Delete for everyone", permissions=["operate"])
    def remove(self, request: HttpRequest, queryset: QuerySet[Message]) -> None:
        chosen = self.selected(queryset)
        self.confirm(request, chosen, "Nobody in their chats will see these again.")
        assert isinstance(request.user, User)
        for message in chosen:
            messages.delete_message(actor=None, message=message, staff=request.user)
        self.report(request, chosen, "Deleted")


@admin.register(Revision)
class RevisionAdmin(ReadOnlyAdmin):
    private = True
    list_display = ["id", "message_id", "written_at", "deleted_at"]
    search_fields = ["=message"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        assert isinstance(request.user, User)
        return retention.revisions_for(request.user)


@admin.register(Attachment)
class AttachmentAdmin(ReadOnlyAdmin):
    private = True
    list_display = ["id", "chat_id", "uploader", "content_type", "size", "created_at"]
    fields = ["chat", "message", "uploader", "name", "stored_as", "content_type", "size", "created_at"]
    search_fields = ["=id", "=chat", "=message", "=uploader"]

    def stored_as(self, attachment: Attachment) -> str:
        return str(attachment.file.name)


@admin.register(SearchText)
class SearchTextAdmin(ReadOnlyAdmin):
    list_display = ["id", "message_id", "created_at"]
    fields = ["message", "chat", "created_at"]
    search_fields = ["=message"]


@admin.register(StreamPart)
class StreamPartAdmin(ReadOnlyAdmin):
    private = True
    list_display = ["id", "stream_id", "offset"]
    search_fields = ["=id"]


# These are only lists. Each has its columns, and the fields that a search looks in.
_LISTS = {
    Acceptance: (["id", "user", "other"], ["=user", "=other"]),
    AlertJob: (["__str__"], ["=message"]),
    Choice: (["id", "message_id", "user", "action", "created_at"], ["=message", "=user"]),
    Decline: (["id", "user", "other"], ["=user", "=other"]),
    HiddenMessage: (["id", "message_id", "user"], ["=message", "=user"]),
    Reaction: (["id", "message_id", "user", "active"], ["=message", "=user"]),
    ReceiptClock: (["id", "chat_id", "event", "told_at"], ["=chat"]),
    Stream: (["message_id", "chat_id", "sender", "length", "due_at"], ["=chat", "=sender"]),
}

for model, (columns, searched) in _LISTS.items():
    admin.site.register(model, ReadOnlyAdmin, list_display=columns, search_fields=searched)
