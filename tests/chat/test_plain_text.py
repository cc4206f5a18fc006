import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from chat import markup

pytestmark = pytest.mark.once

WORDS = st.from_regex(markup._PLAIN, fullmatch=True)
NEARLY_WORDS = st.text("aé1 ,.;!?'%()-_*~`>+#:/@&\n\t\xa0", max_size=8)


@settings(max_examples=500, deadline=None, derandomize=True)
@given(WORDS | NEARLY_WORDS)
@example("1. First")
@example("- One")
@example("See _this_")
@example("ada@example.com")
def test_the_short_cut_for_plain_words_gives_what_the_parser_gives(content):
    for rich in (False, True):
        assert markup.to_html(content, rich=rich) == markup._rendered(content, rich)
