"""Chooses a file's reader by its content, and never by its name."""

from operations.imports.formats.documents import JsonReader, is_json
from operations.imports.formats.records import BadFile, Layout
from operations.imports.formats.source import CHUNK, Source
from operations.imports.formats.tables import TableReader


def reader_for(source: Source, layout: Layout) -> JsonReader | TableReader:
    with source.text() as text:
        if not text.read(CHUNK).strip():
            raise BadFile("This file is empty.")
    return JsonReader(source, layout) if is_json(source) else TableReader(source, layout)
