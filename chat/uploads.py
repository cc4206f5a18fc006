"""Reading an upload's name as it was sent.

Django drops each character that Python calls unprintable, such as Persian's non-joiner and the ideographic
space, and takes `&copy` for an HTML entity. `attachments.upload` cleans the name in its place.
"""

from collections.abc import Callable, Mapping
from functools import partial
from typing import IO, Any

from django.http import HttpRequest, HttpResponse, multipartparser
from rest_framework import parsers
from rest_framework.exceptions import ParseError

from chat.services.attachments import clean_name

View = Callable[[HttpRequest], HttpResponse]


class _Parser(multipartparser.MultiPartParser):
    def sanitize_file_name(self, file_name: str) -> str:
        return clean_name(file_name)


def _parse(request: HttpRequest, meta: Mapping[str, Any], stream: Any) -> Any:
    return _Parser(meta, stream, request.upload_handlers, request.encoding).parse()


def whole_file_names(get_response: View) -> View:
    """This is a middleware, because the CSRF check reads a form's body before any view runs."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if request.content_type == "multipart/form-data":
            request.parse_file_upload = partial(_parse, request)  # type: ignore[method-assign]
        return get_response(request)

    return middleware


class UploadParser(parsers.MultiPartParser):
    """The same for the API."""

    def parse(self, stream: IO[Any], media_type: str | None = None, parser_context: Any = None) -> Any:
        request = parser_context["request"]
        try:
            return parsers.DataAndFiles(*_parse(request, request.META, stream))
        except multipartparser.MultiPartParserError as error:
            raise ParseError(f"Multipart form parse error - {error}") from None
