"""Serving what a user uploaded, so that it can run nothing in the reader's browser."""

from django.db.models.fields.files import FieldFile
from django.http import FileResponse

from core.errors import NotFound

_INERT = {
    "Content-Security-Policy": "default-src 'none'; sandbox",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "private, no-store",
}


def inert(file: FieldFile, *, name: str, content_type: str) -> FileResponse:
    """Answers with a file that cannot run as a page. An image is shown, and anything else is saved."""
    try:
        content = file.open("rb")
    except FileNotFoundError:
        raise NotFound("This file is missing from the server's storage.", code="file_missing") from None
    is_image = content_type.startswith("image/")
    return FileResponse(
        content, as_attachment=not is_image, filename=name, content_type=content_type, headers=_INERT
    )
