"""Sending a message, what its menu does, and its own page."""

import hashlib
from uuid import UUID

from django.conf import settings
from django.contrib.auth.decorators import login_required
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect, QueryDict
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from accounts.pages.base import reader
from accounts.selectors import describe_for
from chat import actions
from chat.models import Attachment, Chat, Message
from chat.pages.base import button, chat_url, performs, render_pane
from chat.pages.chat_rows import chat_row
from chat.pages.conversation import render_chat
from chat.pages.refusals import reason
from chat.selectors.access import NoSuchMessage, as_uuid, chat_for, message_for
from chat.selectors.describing import describe_message, describe_revisions
from chat.selectors.unread import messages_seen_by
from chat.services import attachments, positions
from core.errors import Invalid, Problem
from core.text.jsontext import Json

_MOST_NAMES = 100


def _at(message: Message) -> str:
    return f"{chat_url(message.chat)}?message={message.id}"


def _request_id(request: HttpRequest) -> str | None:
    """After Back, a form has its old id. With other words or files it is a new message all the same."""
    if not (form_id := request.POST.get("request_id")):
        return None
    files = [(file.name, file.size) for file in request.FILES.getlist("files")]
    return hashlib.sha256(ascii([form_id, _content(request), files]).encode()).hexdigest()


@performs(actions.SEND)
@login_required
@require_POST
def send(request: HttpRequest, chat_id: UUID) -> HttpResponse:
    user = reader(request)
    chat = chat_for(user, chat_id)
    content, reply_to = _content(request), request.POST.get("reply_to") or None
    uploaded: list[Attachment] = []
    try:
        actions.SEND.spend(user)
        _upload(request, chat, uploaded)
        body = {
            "content": content,
            "request_id": _request_id(request),
            "reply_to": reply_to,
            "attachments": [str(attachment.id) for attachment in uploaded],
        }
        actions.SEND.run(user, chat, body)
    except Problem as problem:
        error = reason(problem) + (" " + _("Choose the files again.") if request.FILES else "")
        return render_chat(request, chat, reply=reply_to, draft=content, error=error, status=problem.status)
    finally:
        # Those of a refused message, or of a form that was sent twice.
        attachments.destroy(
            Attachment.objects.filter(id__in=[attachment.id for attachment in uploaded], message=None)
        )
    seen = as_uuid(request.POST.get("seen"))
    if seen and (last_seen := chat.messages.filter(id=seen).first()):
        positions.mark_read(user=user, chat=chat, message=last_seen)
    return HttpResponseRedirect(f"{chat_url(chat)}?latest")


@performs(actions.EDIT)
@login_required
@require_POST
def edit(request: HttpRequest, message_id: UUID) -> HttpResponse:
    user, content = reader(request), _content(request)
    message = message_for(user, message_id)
    try:
        actions.EDIT.spend(user)
        actions.EDIT.run(user, message, {"content": content})
    except Problem as problem:
        error, status = reason(problem), problem.status
        return render_chat(
            request, message.chat, edit=str(message.id), draft=content, error=error, status=status
        )
    return HttpResponseRedirect(_at(message))


def _reaction(form: QueryDict) -> Json:
    active = "remove" not in form
    return {"emoji": form.get("add" if active else "remove", ""), "active": active}


def _read(request: HttpRequest, message: Message) -> None:
    actions.READ.run(reader(request), message.chat, {"message_id": str(message.id)})


react = button(actions.REACT, _reaction, back=_at)
delete = button(actions.DELETE, back=_at)
hide = button(actions.HIDE, back=_at)
act = button(actions.ACT, lambda form: {"action": form.get("choice")}, back=_at)
stop = button(actions.STOP, back=_at)
read = button(actions.READ, act=_read, back=lambda message: chat_url(message.chat))


@login_required
def info(request: HttpRequest, message_id: UUID) -> HttpResponse:
    """Shows who has the message, who reacted to it, and what it said before."""
    user = reader(request)
    message = message_for(user, message_id)
    if not messages_seen_by(user).filter(id=message.id).exists():
        raise NoSuchMessage
    others = message.chat.members.exclude(user=message.sender_id).select_related("user").order_by("id")
    states = {
        "read": Q(seen_seq__gte=message.seq),
        "delivered": Q(seen_seq__lt=message.seq, delivered_seq__gte=message.seq),
        "waiting": Q(seen_seq__lt=message.seq, delivered_seq__lt=message.seq),
    }
    counts = others.aggregate(**{name: Count("id", filter=state) for name, state in states.items()})
    reacted = message.reactions.filter(active=True).select_related("user").order_by("id")
    reactions = list(reacted.exclude(user__in=user.blocks.values("blocked"))[:_MOST_NAMES])
    reacting = describe_for(user, [reaction.user for reaction in reactions])
    context = {
        "chat": chat_row(user, message.chat),
        "message": describe_message(message, user),
        "revisions": describe_revisions(message),
        "reactions": list(zip(reacting, (reaction.emoji for reaction in reactions), strict=True)),
        "receipts": [
            {
                "state": name,
                "count": counts[name],
                "people": describe_for(user, [member.user for member in others.filter(state)[:_MOST_NAMES]]),
            }
            for name, state in states.items()
            if counts[name]
        ],
    }
    return render_pane(request, "info", context)


def _content(request: HttpRequest) -> str:
    """A form sends each line break as two characters."""
    return request.POST.get("content", "").replace("\r\n", "\n")


def _upload(request: HttpRequest, chat: Chat, uploaded: list[Attachment]) -> None:
    """Adds to `uploaded` one by one, so that the caller can clean up after a refusal."""
    files = request.FILES.getlist("files")
    if len(files) > settings.BELFRY_CHAT_MAX_ATTACHMENTS:
        raise Invalid(_("At most %(count)s files.") % {"count": settings.BELFRY_CHAT_MAX_ATTACHMENTS})
    for file in files:
        actions.UPLOAD.spend(reader(request))
        uploaded.append(attachments.upload(user=reader(request), chat=chat, file=file))
