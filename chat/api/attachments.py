"""Uploading and serving files."""

from typing import Any

from django.http import FileResponse
from django.urls import reverse
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api.base import allow
from chat import actions, links
from chat.api.base import ChatApiView, performs
from chat.api.inputs import FileQuery, UploadSerializer
from chat.api.outputs import AttachmentSerializer, FileLinkSerializer
from chat.models import Attachment
from chat.selectors.access import attachment_for
from chat.services import attachments, guards, images
from chat.uploads import UploadParser
from core.errors import Invalid
from core.http import downloads


class UploadView(ChatApiView):
    parser_classes = [UploadParser]

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        """The file is cleaned here, because with an Idempotency-Key all of `post` is one transaction."""
        super().initial(request, *args, **kwargs)
        guards.require_voice(self.chat, self.user)
        self._file = attachments.prepare(**UploadSerializer.parse(request.data))

    @extend_schema(
        summary="Upload a file, to send with a message",
        request=UploadSerializer,
        responses={201: AttachmentSerializer},
    )
    @performs(actions.UPLOAD)
    def post(self, request: Request, chat_id: str) -> Response:
        return self.perform(lambda: {"file": self._file})


class AttachmentView(ChatApiView):
    @extend_schema(summary="Download a file", responses={(200, "*/*"): bytes})
    @allow(users=True)
    def get(self, request: Request, attachment_id: str) -> FileResponse:
        self.note_read(attachment := attachment_for(self.user, attachment_id))
        return _whole(attachment)

    @extend_schema(summary="Remove a file that you have not sent", responses={204: None})
    @performs(actions.DISCARD)
    def delete(self, request: Request, attachment_id: str) -> Response:
        return self.perform()


class ThumbnailView(ChatApiView):
    @extend_schema(summary="Download a picture at a size for lists", responses={(200, "*/*"): bytes})
    @allow(users=True)
    def get(self, request: Request, attachment_id: str) -> FileResponse:
        """One that is small already, or that moves, comes as it is."""
        self.note_read(attachment := attachment_for(self.user, attachment_id))
        return _thumbnail(attachment)


class LinkView(ChatApiView):
    @extend_schema(summary="Get a short-lived link to a file", responses=FileLinkSerializer)
    @allow(users=True)
    def get(self, request: Request, attachment_id: str) -> Response:
        """It needs no header, so it works in an `<img>`."""
        self.note_read(attachment := attachment_for(self.user, attachment_id))
        token, expires_at = links.sign(attachment, self.user)
        url = request.build_absolute_uri(reverse("linked_file", args=[attachment.id], query={"token": token}))
        thumbnail_url = f"{url}&thumbnail=true" if attachment.is_image else None
        link = {"url": url, "thumbnail_url": thumbnail_url, "expires_at": expires_at}
        return Response(link, headers={"Cache-Control": "no-store"})


class LinkedFileView(ChatApiView):
    @extend_schema(
        summary="Download a file by its link", parameters=[FileQuery], responses={(200, "*/*"): bytes}
    )
    @allow(anyone=True)
    def get(self, request: Request, attachment_id: str) -> FileResponse:
        query = FileQuery.parse(request.query_params)
        attachment = links.attachment_behind(attachment_id, query["token"])
        return _thumbnail(attachment) if query["thumbnail"] else _whole(attachment)


def _whole(attachment: Attachment) -> FileResponse:
    return downloads.inert(attachment.file, name=attachment.name, content_type=attachment.content_type)


def _thumbnail(attachment: Attachment) -> FileResponse:
    if attachment.thumbnail:
        return downloads.inert(
            attachment.thumbnail, name="thumbnail.webp", content_type=images.THUMBNAIL_TYPE
        )
    if not attachment.is_image:
        raise Invalid("This file is no picture, so it has no thumbnail.", code="no_thumbnail")
    return _whole(attachment)
