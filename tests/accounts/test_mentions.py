import pytest

from accounts.mentions import mentions_in

pytestmark = pytest.mark.once


@pytest.mark.parametrize(
    ("text", "written", "strict_names"),
    [
        ("Thanks, @ada.", ["ada."], ["ada"]),
        ("@zoë and (@a.b+c@d-e)", ["zoë", "a.b+c@d-e"], ["zoë", "a.b+c@d-e"]),
        ("ada@example.com", [], []),
        ("example.com/@ada", ["ada"], []),
        ("@.ada", [".ada"], []),
        ("/@ada.@bob", ["ada.@bob"], ["bob"]),
    ],
)
def test_mentions_are_found(text, written, strict_names):
    strict = list(mentions_in(text, strict=True))

    assert [each.written for each in mentions_in(text)] == written
    assert [each.name for each in strict] == strict_names
    assert [text[each.start : each.end] for each in strict] == [f"@{name}" for name in strict_names]
