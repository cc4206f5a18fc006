import csv
import gzip
import io
import json
import math
import tracemalloc
from contextlib import closing, suppress

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from operations.imports.formats import json_stream
from operations.imports.formats.reading import reader_for
from operations.imports.formats.records import BadFile, Layout
from operations.imports.formats.source import UNDECODABLE, Source
from operations.imports.rejects import Rejects

pytestmark = pytest.mark.once

LAYOUT = Layout(
    required=["id", "sent_by"], optional=["content"], aliases={"author": "sent_by"}, prose=["content"]
)
CLEAN = 'id,sent_by,content\n007,zoë,"Café, ""to go"" €5"\n8,bob,plain\n'
ROWS = [
    {"id": "007", "sent_by": "zoë", "content": 'Café, "to go" €5'},
    {"id": "8", "sent_by": "bob", "content": "plain"},
]
LINES = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in ROWS)


def reader(content, encoding=None):
    return reader_for(
        Source(io.BytesIO(content.encode() if isinstance(content, str) else content), encoding), LAYOUT
    )


def read(content, encoding=None):
    return [record.problem or record.values for record in reader(content, encoding)]


def table(rows, **dialect):
    text = io.StringIO(newline="")
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


CELLS = list(csv.reader(io.StringIO(CLEAN)))
SAVED_AS = {
    **{
        name: CLEAN.encode(name)
        for name in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
    },
    "gzip": gzip.compress(CLEAN.encode("utf-16")),
    "semicolons": table(CELLS, delimiter=";"),
    "tabs": table(CELLS, delimiter="\t"),
    "sep line": "sep=|\n" + table(CELLS, delimiter="|"),
    "old mac": CLEAN.replace("\n", "\r"),
    "blank rows": "\n" + CLEAN.replace("\n", "\n,,\n \n"),
    "title": '[Export] of "all; ids\nID,,\n\n' + CLEAN,
    "headings": CLEAN.replace("id,sent_by,content", ' ID , "Sent By",CONTENT'),
    "alias": CLEAN.replace("sent_by", "Author"),
    "padding": CLEAN.replace("007,zoë,", ' "007" , zoë , '),
    "text formula": CLEAN.replace("007", '"=""007"""'),
    "empty last column": CLEAN.replace("\n", ",\n"),
    "header again": CLEAN.replace("8,bob", "\ufeffid,sent_by,content\n8,bob"),
    "json": json.dumps(ROWS, indent=2),
    "json from a web page": json.dumps(ROWS, indent="\xa0 "),
    "json wrapped": json.dumps({"count": 2, "results": ROWS, "next": None}),
    "json objects": "".join(json.dumps(row, indent=2) for row in ROWS),
    "json lines": LINES.replace("sent_by", "sentBy").replace("\n", "\r\n\r\n").encode("utf-16"),
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_every_form_reads_like_the_clean_one(form):
    assert read(SAVED_AS[form]) == ROWS


def test_lines_are_those_of_the_file():
    assert [each.line for each in reader('Title\n\nid,sent_by\n1,"a\nb"\n\n2,c\n')] == [4, 7]
    assert [each.line for each in reader(json.dumps(ROWS, indent=1))] == [2, 7]


def test_a_stray_quote_or_delimiter_costs_only_its_row():
    rows = read(
        'id,sent_by,content\n1,a,"open\n2,b,fine\n3,c,"x"\n4,d,one, two\n5,e,"open\n6,f,5" nail x\n7,g'
    )
    assert [row["id"] for row in rows if isinstance(row, dict)] == ["2", "3", "6", "7"]
    assert "quote" in rows[0]
    assert "4 cells" in rows[3]


def test_a_footer_is_not_a_row():
    assert read(CLEAN + "(2 rows)") == [*ROWS, "This line has one cell, and the header 3."]


def test_a_broken_json_line_costs_only_itself():
    for broken in ('{"id": 1,', "garbage", "[" * 5000):
        assert read(f"{LINES}{broken}\n{LINES}")[3:] == ROWS
    assert "more than 500 levels" in read(f'{LINES}{{"id": {"[" * 500}{"]" * 500}}}')[2]
    assert read('{"id": 1,\n' + LINES)[1:] == read("garbage\n" + LINES)[1:] == ROWS


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("length", [1000, 1001, 200_000])
def test_an_overlong_line_costs_only_itself(settings, ending, length):
    settings.BELFRY_IMPORT_ROW_LENGTH = 1000
    long = "9,cy,".ljust(length, "x") + "\n"
    for content, line in [
        (CLEAN.replace("8,bob", long + "8,bob"), 3),
        (LINES.replace("\n", "\n" + long, 1), 2),
    ]:
        first, bad, last = reader(content.replace("\n", ending))
        assert ([first.values, last.values], bad.line, last.line) == (ROWS, line, line + 1)
        assert "BELFRY_IMPORT_ROW_LENGTH" in bad.problem


def test_one_bad_byte_does_not_turn_utf8_into_another_encoding():
    content = CLEAN.encode() + b"9,\xe9,x\n"
    with pytest.raises(BadFile, match=r"mixes encodings.*--encoding utf-8"):
        read(content)
    assert read(content, "utf-8") == [*ROWS, {"id": "9", "sent_by": UNDECODABLE, "content": "x"}]


def test_a_file_in_an_unknown_encoding_names_the_option():
    with pytest.raises(BadFile, match=r"not in UTF-8, UTF-16 or Windows-1252.*--encoding"):
        read("id,sent_by\n1,こんにちは、世界".encode("shift_jis"))


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16-le"])
@pytest.mark.parametrize("name", ["Zoë", "©®™", "¿Qué? ¡Olé!", "ÉÈÀ"])
@pytest.mark.parametrize("plain_rows", [0, 3000])
def test_the_encoding_is_found_from_one_name_anywhere(encoding, name, plain_rows):
    content = "id,sent_by\n" + f"1,{'a' * 200}\n" * plain_rows + f"2,{name}\n"
    assert read(content.encode(encoding))[-1] == {"id": "2", "sent_by": name}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("shift", range(3))
def test_the_sample_of_a_large_file_cuts_no_character(encoding, shift):
    content = "id,sent_by" + " " * shift + "\n" + f"1234,{'🔔鐘' * 100}\n" * 1000
    assert read(content.encode(encoding)) == [{"id": "1234", "sent_by": "🔔鐘" * 100}] * 1000


@pytest.mark.parametrize("chunk", [1, 7, 2**16])
@pytest.mark.parametrize(
    ("written", "value"),
    [
        (b"NaN", math.nan),
        (b"-Infinity", -math.inf),
        (b"1.10", 1.1),
        (b"1e400", math.inf),
        (b"-123456789012345678901234567890", -123456789012345678901234567890),
        (b'"NaN, ]\xc2\xa0"', "NaN, ]\xa0"),
        (rb'"half \ud83d"', "half \ud83d"),
        (rb'"whole \ud83d\udd14, \\ud83d"', "whole \U0001f514, \\ud83d"),
        (b'"Ren\xe9"', f"Ren{UNDECODABLE}"),
    ],
)
def test_an_odd_value_in_a_json_list_reaches_its_row_unchanged(monkeypatch, chunk, written, value):
    monkeypatch.setattr(json_stream, "CHUNK", chunk)
    rows = read(b'[{"id": %b, "sent_by": "a"},\n{"id": 2}]' % written, "utf-8")
    assert repr(rows) == repr([{"id": value, "sent_by": "a"}, {"id": 2}])


def test_json_lists_may_end_in_a_comma_and_follow_one_another():
    found = reader('[{"id": 1},\n]\n\ufeff[\n{"id": 2}]')
    assert [(each.line, each.values) for each in found] == [(1, {"id": 1}), (4, {"id": 2})]


def test_another_encoding_can_be_named():
    assert read("id,sent_by\n1,Łukasz".encode("cp1250"), "cp1250") == [{"id": "1", "sent_by": "Łukasz"}]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (" \n", "empty"),
        ("1,ada\n2,bob\n", "no header row"),
        ("id,content\n1,x\n", "line 1 lacks sent_by"),
        ("id,sent_by,ID\n", "two columns stand for id"),
        (b"PK\x03\x04....", "Save the sheet as CSV"),
        (gzip.compress(CLEAN.encode())[:-9], "cut short"),
        (json.dumps(ROWS, indent=1)[:-2], "Line 11: this is not valid JSON: it is cut short"),
        ('[{"id": 1},\n{"id": x}]', "Line 2"),
        pytest.param('[{"id": 1},\n{"id": ' + "9" * 5000 + "}]", "Line 2: this is not valid", id="digits"),
        pytest.param('[{"id": 1},\n' + "[" * 5000, "Line 2: .* nested too deeply", id="deep"),
        ('[{"id": 1}\n{"id": 2}]', "Line 2: .* Expecting ','"),
        (json.dumps(ROWS) + '"', "Line 1: .* cut short"),
        (json.dumps({"a": ROWS}) + "\n\n[]", "Line 3: .* text follows the end"),
        (json.dumps({"a": ROWS, "b": ROWS}), "second list"),
        pytest.param(json.dumps([{"id": "x" * 2**21}]), "Line 1: This row has more than", id="long"),
    ],
)
def test_an_unreadable_file_says_why(content, message):
    with pytest.raises(BadFile, match=message):
        read(content)


@pytest.mark.parametrize("write", [json.dumps, lambda rows: table([ROWS[0], *map(dict.values, rows)])])
def test_memory_does_not_grow_with_the_file(write):
    content = write([ROWS[0] | {"content": "x" * 1000}] * 10_000).encode()
    tracemalloc.start()
    try:
        assert sum(1 for _ in reader(content)) == 10_000
        assert tracemalloc.get_traced_memory()[1] < len(content) / 4
    finally:
        tracemalloc.stop()


seeded = settings(max_examples=200, deadline=None, database=None)
letters = st.one_of(
    st.sampled_from(",;\t|\"'\r\n =+-@{}[]\\"), st.characters(exclude_categories=["Cs"], min_codepoint=1)
)
words = st.text(letters, min_size=1, max_size=12).filter(str.strip)
ids = st.from_regex(r"[0-9a-z]{1,5}", fullmatch=True)
rows = st.lists(st.fixed_dictionaries({"id": ids, "sent_by": ids, "content": words}), min_size=1, max_size=5)


@st.composite
def saved(draw, rows):
    form = draw(st.sampled_from([*",;\t|", "json", "lines"]))
    ending = draw(st.sampled_from(["\n", "\r\n"]))
    if form == "json":
        text = json.dumps(rows, indent=draw(st.sampled_from([None, 2])), ensure_ascii=draw(st.booleans()))
    elif form == "lines":
        text = ending.join(json.dumps(row, ensure_ascii=False) for row in rows)
    else:
        names = draw(st.permutations(list(rows[0])))
        spell = draw(st.sampled_from([str, str.upper, lambda name: name.replace("_", " ").title()]))
        cells = [[spell(name) for name in names], *([row[name] for name in names] for row in rows)]
        title = draw(st.sampled_from(["", f"Export, March{ending}{ending}"]))
        text = title + table(cells, delimiter=form, lineterminator=ending, quoting=csv.QUOTE_ALL)
    content = text.encode(draw(st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])))
    return gzip.compress(content) if draw(st.booleans()) else content


@seed(1)
@seeded
@given(rows, st.data())
def test_any_rows_saved_in_any_way_come_back(rows, data):
    assert read(data.draw(saved(rows))) == rows


@seed(2)
@seeded
@given(rows, st.integers(1, 40))
def test_json_reads_alike_wherever_its_chunks_end(rows, size):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(json_stream, "CHUNK", size)
        assert read(json.dumps([*rows, 1234567890123], indent=1)) == [*rows, "A row must be a JSON object."]


@seed(3)
@seeded
@given(rows, st.data())
def test_a_rejects_file_reads_as_the_rows_it_was_given(tmp_path_factory, rows, data):
    path = tmp_path_factory.getbasetemp() / "rejects"
    first = reader(data.draw(saved(rows)))
    with closing(Rejects(source="-", header=first.header, path=path)) as rejects:
        for record in first:
            rejects.add(record, "a reason")
    assert read(path.read_bytes()) == rows


@seed(4)
@seeded
@given(rows, st.data())
def test_a_damaged_file_gives_rows_or_a_message_and_never_a_crash(rows, data):
    content = bytearray(data.draw(saved(rows)))
    for at, length, patch in data.draw(
        st.lists(
            st.tuples(st.integers(0, len(content)), st.integers(0, 9), st.binary(max_size=4)), min_size=1
        )
    ):
        content[at : at + length] = patch
    with suppress(BadFile):
        lines = [record.line for record in reader(bytes(content))]
        assert lines == sorted(lines)
