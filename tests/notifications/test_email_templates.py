from contextlib import suppress
from urllib.parse import urljoin

import pytest

from notifications.email_templates import TemplateError, check, missing, plain_text, render


def html_of(source, **values):
    return render({"subject": "", "html": source}, values).html


def text_of(source, **values):
    return render({"subject": "", "html": source}, values, on_shop).text


def on_shop(link):
    return urljoin("https://shop.example.com/", link)


def reader(locale="en", timezone="America/Los_Angeles"):
    return {"locale": locale, "timezone": timezone}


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
        "{{ long | replace: 'x', '<b>' | sanitize }}",
        "<b>" * 19_000 + "</x>" * 35_000,
        "<ul>" * 150 + "<li>a</li>" * 5000,
        "<br>" * 21_000,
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


def test_a_template_may_be_long_but_its_liquid_may_not():
    assert len(html_of("<p>é é é é é</p>" * 12_000 + "{{ long }}", long="x" * 16_000)) == 208_000
    with pytest.raises(TemplateError, match="Liquid tags have over 50,000 characters"):
        check("{{ a }}" * 8000)


@pytest.mark.parametrize(
    "filters",
    [
        *("date: '%Y'", "money: 'EUR'", "number: 2", "sanitize", "strip_html", "truncate: 5", "upcase"),
        *("append: null_", "prepend: null_", "replace: 'a', null_", "join: ', '", "concat: null_", "reverse"),
        *("sort", "uniq: 'a'", "compact: 'a'", "map: 'a'", "first"),
    ],
)
def test_null_gives_nothing(filters):
    assert html_of(f"{{{{ null_ | {filters} }}}}{{{{ unknown | {filters} }}}}", null_=None) == ""


@pytest.mark.parametrize(
    ("value", "pattern", "user", "shown"),
    [
        ("2027-03-10T02:00:00Z", "%-d %B, %H:%M", reader(), "9 March, 18:00"),
        ("2027-03-10T03:00:00+01:00", "%a %-l:%M %P %Z %:z", reader(), "Tue 6:00 pm PST -08:00"),
        (1804644000, "%F %R %s", reader(), "2027-03-09 18:00 1804644000"),
        ("Wed, 10 Mar 2027 02:00:00 +0000", "%F %R", reader(), "2027-03-09 18:00"),
        ("2027-03-10", "%-d %B", reader(), "10 March"),
        ("2027-03-10 09:30", "%-d %R", reader(), "10 09:30"),
        ("2027-03-10T02:00:00Z", "%A, %-d. %B", reader("de", "Europe/Berlin"), "Mittwoch, 10. März"),
        ("2027-03-10T02:00:00Z", "%c", reader("de", "Europe/Berlin"), "10. März 2027, 03:00"),
        ("2027-03-10", "%-d %B", reader("pl"), "10 marca"),
        ("2027-03-10", "%B %Y, 100%%", reader("pl"), "marzec 2027, 100%"),
        ("2027-03-10", None, reader(), "March 10, 2027"),
        ("soon", "%Y", reader(), "soon"),
        ("", "%Y", reader(), ""),
        (10**20, "%Y", reader(), str(10**20)),
    ],
)
def test_a_date_is_in_its_readers_zone_and_language(value, pattern, user, shown):
    assert html_of("{{ value | date: pattern }}", value=value, pattern=pattern, user=user) == shown


@pytest.mark.parametrize(
    ("expression", "locale", "shown"),
    [
        ("10.5 | round", "en", "11"),
        ("-10.5 | round", "en", "-11"),
        ("2.675 | round: 2", "en", "2.68"),
        ("125 | round: -1", "en", "130"),
        ("0.3 | divided_by: 0.1 | floor", "en", "3"),
        ("7 | divided_by: 2", "en", "3"),
        ("19.9 | money", "en", "19.90"),
        ("19.9 | money: 'EUR'", "en", "€19.90"),
        ("'1234.565' | money: 'eur'", "de", "1.234,57\xa0€"),
        ("1234.5 | money: 'JPY'", "en", "¥1,235"),
        ("-0.001 | money: 'USD'", "en", "$0.00"),
        ("1234.5 | number: 2", "de", "1.234,50"),
        ("1234566.5 | number: 0", "en-IN", "12,34,567"),
        ("1234.5678 | number", "en", "1,234.5678"),
        ("'free' | money: 'EUR'", "en", "free"),
    ],
)
def test_numbers_round_half_up_and_are_in_their_readers_language(expression, locale, shown):
    assert html_of("{{ " + expression + " }}", user=reader(locale)) == shown


@pytest.mark.parametrize(
    ("source", "shown"),
    [
        ('{{ name | prepend: "For " | truncate: 30 }}', "For O&#39;Dell &amp; Daughters, bel..."),
        ("{% capture a %}{{ name }}{% endcapture %}{{ a | truncatewords: 2 }}", "O&#39;Dell &amp;..."),
        ("{% capture a %}{{ short }}{% endcapture %}{{ a | size }} {{ a | url_encode }}", "3 A%26B"),
        ("{{ short | escape | squish | truncate: 3 }}", "A&amp;B"),
        ('{{ "R&amp;D " | append: short | downcase }}', "r&amp;d a&amp;b"),
        ('{{ short | append: "&copy=1" }}', "A&amp;B&amp;copy=1"),
        ('{{ pair | join: ", " | truncate: 9 }}', "A&amp;B, &lt;i&gt;"),
        ('{{ pair | join: "<br>" }}', "A&amp;B<br>&lt;i&gt;"),
        ('{{ pair[1] | prepend: "<b>" | append: "</b>" }}', "<b>&lt;i&gt;</b>"),
        ('{{ "" | append: pair[1] | upcase }}', "&lt;I&gt;"),
        ('{{ short | replace: "&", "<br>" }}{{ pair[1] | replace: "i", "<br>" }}', "A<br>B&lt;<br>&gt;"),
        ('{{ nothing | default: "&mdash;" }}', "&mdash;"),
        ("{{ comment | strip_html }}", "Tom &amp; Jerry &lt;3"),
        ("{{ comment | sanitize | truncatewords: 2 }}", "<p>Tom &amp;...</p>"),
    ],
)
def test_a_value_is_escaped_exactly_once(source, shown):
    values = {"name": "O'Dell & Daughters, bell founders", "short": "A&B", "pair": ["A&B", "<i>"]}
    assert html_of(source, **values, comment="<p>Tom &amp; Jerry &lt;3</p>") == shown


def test_sanitize_keeps_only_safe_tags_and_gives_text_outside_html():
    comment = (
        '<p style="position: fixed" onclick="x()">See <a href="/7">this</a> &amp; '
        '<a href="javascript:x()">that</a>'
        "<script>x()</script><style>p {}</style><iframe></iframe></body><b>now"
    )
    source = "{{ comment | sanitize }}"
    letter = render({"subject": source, "html": source}, {"comment": comment}, on_shop)
    assert letter.html == (
        '<p>See <a href="https://shop.example.com/7" rel="noopener noreferrer">this</a> &amp; '
        '<a rel="noopener noreferrer">that</a><b>now</b></p>'
    )
    assert letter.subject == "See this (/7) & thatnow"


@pytest.mark.parametrize(
    ("source", "shown"),
    [
        ('<a href="{{ path }}">', '<a href="https://shop.example.com/orders/7?a=1&amp;b=2">'),
        ("<A HREF = 'orders/{{ 7 }}' id=x>", '<A HREF="https://shop.example.com/orders/7" id=x>'),
        ("<img alt='src=a' src=/a.png>", "<img alt='src=a' src=\"https://shop.example.com/a.png\">"),
        ("<p style=\"x: url('/a.png')\">", "<p style=\"x: url('https://shop.example.com/a.png')\">"),
        ('<!--[if mso]><v:rect href="/7">', '<!--[if mso]><v:rect href="https://shop.example.com/7">'),
        ('<a href="{{ script }}">', '<a href="">'),
        *[(f'<a href="{link}">',) * 2 for link in ("#top", "mailto:a@example.com", "app://7", "")],
        ('<p>href="/7"</p>',) * 2,
    ],
)
def test_links_are_made_absolute(source, shown):
    values = {"path": "/orders/7?a=1&b=2", "script": " java\tscript:x()"}
    assert render({"subject": "", "html": source}, values, on_shop).html == shown


@pytest.mark.parametrize(
    ("source", "shown"),
    [
        ("<dl><dt>Seats</dt><dd>2</dd></dl><h5>Code</h5>", "Seats\n2\n\nCode"),
        ("<table><tr><th>A</th><td>1</td><tr><td>B</td><td>2</td></table>", "A 1\nB 2"),
        ("<ol><li>One<li>T<b>w</b>o</ol>", " 1. One\n 2. Two"),
        ("<pre>a\n  {{ 'b' }}</pre>", "a\n  b"),
        ('<div style="display:none">Preheader <a href="/">a</a></div><p hidden>b</p>Shown', "Shown"),
        ("<p style=\"display: {{ 'none' }}\">a</p><!--[if mso]>b<![endif]-->Shown", "Shown"),
        ('<a href="/7"><img alt="Logo" src="/a.png"></a>', "Logo (https://shop.example.com/7)"),
        ('<a href="{{ url }}">{{ url }}</a> <a href="#top">Up</a>', "https://example.com/?a&b Up"),
        ('<a href="mailto:a@example.com">a@example.com</a>', "a@example.com"),
        ("<b>" * 1500 + "Deep", "Deep"),
        ("{{ odd }} {{ url }}", "0 a b https://example.com/?a&b"),
        ("", ""),
    ],
    ids=lambda text: text[:30],
)
def test_the_text_part_has_what_a_reader_of_the_html_sees(source, shown):
    assert text_of(source, url="https://example.com/?a&b", odd="\ufdd00\ufdd2 a\nb") == shown


def test_the_readers_of_a_mailing_share_one_parse_and_get_their_own_values(monkeypatch):
    parsed, of = [], plain_text.of
    monkeypatch.setattr(plain_text, "of", lambda *given: parsed.append(1) or of(*given))
    source = '<h1>Dear {{ name }}</h1><a href="/for/{{ id }}">Your offer</a>'

    texts = [text_of(source, name=name, id=len(name)) for name in ("Ada", "Zoë O'Dell")]

    assert texts == [
        "Dear Ada\n\nYour offer (https://shop.example.com/for/3)",
        "Dear Zoë O'Dell\n\nYour offer (https://shop.example.com/for/10)",
    ]
    assert len(parsed) == 1


def test_missing_names_what_leaves_a_gap_and_not_what_the_template_expects_to_lack():
    html = """
        {{ data.nmae }} {{ data.due | date: "%Y" }} {{ data.total | money: data.curency }} {{ data.zero }}
        {% for line in data.lnes %}{% endfor %} {% for line in data.lines %}{{ line.prize }}{% endfor %}
        {% if data.note %}{{ data.note }}{% endif %} {{ data.nick | default: data.total }}
    """
    data = {"due": None, "total": 2, "zero": 0, "lines": [{"price": 1}]}
    email = {"subject": "{{ actr.name }} {{ 1 | divided_by: 0 }}", "html": html}

    assert missing([(email, {"data": data})]) == {
        *("actr.name", "data.nmae", "data.due", "data.curency", "data.lnes", "line.prize")
    }
