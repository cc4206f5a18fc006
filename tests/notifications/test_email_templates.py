from contextlib import suppress

import pytest

from notifications.email_templates import TemplateError, check, render


def html_of(source, **values):
    return render({"subject": "", "html": source}, values).html


def test_values_are_escaped_in_html_alone_and_text_is_made_from_it():
    html = '<style>p {}</style><p>Dear\n {{ name }},</p><p><a href="/7">Your order</a><br>Bye</p>'
    letter = render({"subject": "For {{ name }}", "html": html}, {"name": "<b>A&B"})
    assert (letter.subject, letter.text) == (
        "For <b>A&B",
        "Dear <b>A&B,\n\nYour order (/7)\nBye",
    )
    assert "&lt;b&gt;A&amp;B" in letter.html


def test_a_template_reaches_no_attribute():
    assert html_of("{{ name.__class__ }}{{ name.upper }}{{ data.items }}", name="a", data={}) == ""


@pytest.mark.parametrize(
    "source",
    [
        "{% for i in (1..n) reversed %}{% endfor %}",
        "{% if (1..n) contains 'a' %}{% endif %}",
        "{% for i in (1..100) %}{% for j in (1..100) %}{% endfor %}{% endfor %}",
        "{% for i in (1..3000) %}{% endfor %}" * 2,
        "{% for i in (1..4000) %}" + "x" * 100 + "{% endfor %}",
        "{% assign a = 'xx' %}{% for i in (1..99) %}{% assign a = a | append: a %}{% endfor %}",
        "{% for i in (1..99) %}{% capture a %}x{{ a }}{{ a }}{% endcapture %}{% endfor %}",
        "{% assign a = 9 %}{% for i in (1..99) %}{% assign a = a | times: a %}{% endfor %}",
        "{{ long | replace: 'x', long }}",
        "{% assign a = 'a,b' | split: ',' %}{% for i in (1..99) %}{% assign a = a | concat: a %}{% endfor %}",
        "{% for i in (1..5000) %}" + "{{x}}" * 9900 + "{% endfor %}",
        "{% for i in (1..5000) %}" + "{{''}}" * 8000 + "{% endfor %}",
        "{% tablerow i in (1..4000) %}" + "{{''}}" * 8000 + "{% endtablerow %}",
        "{% if n %}{% liquid\nfor i in (1..5000)\n" + "echo ''\n" * 6000 + "endfor %}{% endif %}",
        "{% assign a = rows %}{% for i in (1..16) %}{% assign a = a | concat: a %}{% endfor %}{{ a }}",
        "{% assign a = rows %}{% for i in (1..12) %}{% assign a = a | concat: a %}{% endfor %}{{ a | join }}",
        "{{ (1..5000) | join: rows }}",
        "{{ long | replace: '', rows }}",
        "{{ long | split: '' | uniq }}",
        "{{ 'now' | date: long }}",
        "{{ long | replace: 'x', '<a ' | strip_html }}",
        "{% for i in (1..5000) %}{% assign a = long | append: i %}{% cycle a: '' %}{% endfor %}",
    ],
    ids=lambda source: source[:70],
)
def test_its_work_is_bounded(source):
    with pytest.raises(TemplateError, match=r"limit|too (long|often|large)"):
        html_of(source, n=10**12, long="x" * 16_000, rows=[{"text": "x" * 16_000}])


@pytest.mark.parametrize("markup", ["<a " * 60_000, f'<a href="{"x" * 90_000}">' + "</a>" * 20_000], ids=len)
def test_making_the_text_part_is_bounded(markup):
    with suppress(TemplateError):  # Some releases of Python parse the first in linear time.
        assert len(render({"subject": "", "html": markup}, {}).text) < 200_000


def test_a_long_table_is_within_the_limits():
    row = "<tr><td>{{ row.name | upcase }}</td><td>{{ row.price | times: 2 }}</td></tr>"
    rows = [{"name": "bell", "price": 2}] * 500

    assert html_of("{% for row in rows %}" + row + "{% endfor %}", rows=rows).count("BELL") == 500


@pytest.mark.parametrize(
    "source",
    ["{{" * 25_000, "{% a " * 9000, "{% raw %}" * 5500, "{% if" + " " * 49_000 + "%}"],
    ids=lambda source: source[:9],
)
def test_what_would_take_the_parser_minutes_is_refused(source):
    with pytest.raises(TemplateError, match=r"On line 2: .*(never closed|too many spaces)"):
        check(f"{{{{ name }}}}\n{source}")
