"""Markdown formats what was meant, and shows the rest as it was typed."""
# ruff: noqa: RUF001 (other scripts are the subject)

from collections import Counter
from html.parser import HTMLParser
from urllib.parse import unquote

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from chat.markup import preview, to_html, to_text

pytestmark = pytest.mark.once


class Page(HTMLParser):
    """What a browser makes of a message."""

    def __init__(self, content, rich=False):
        super().__init__()
        self.text, self.targets, self.titles, self._counters = "", [], [], []
        self.feed(to_html(content, rich=rich))

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        if tag in {"ol", "ul"}:
            self._counters.append(int(attrs.get("start", 1)) if tag == "ol" else None)
        elif tag == "li" and self._counters[-1] is not None:
            number = int(attrs.get("value", self._counters[-1]))
            self.text, self._counters[-1] = f"{self.text}{number}. ", number + 1
        elif tag == "a":
            self.targets += [attrs["href"], unquote(attrs["href"])]
            self.titles.append(attrs.get("title", ""))

    def handle_endtag(self, tag):
        if tag in {"ol", "ul"}:
            self._counters.pop()

    def handle_data(self, data):
        self.text += data


@pytest.mark.parametrize(
    "content",
    [
        "it is 2*3*4 cm",
        "x**2 + y**2, or 2**3**4",
        "(a+b)*(c+d)*2",
        "ширина*высота*глубина",
        "٢*٣*٤",
        "edit __init__.py first",
        'if __name__ == "__main__"',
        "self.__cache__ and pkg/__data__/x",
        "SELECT count(*), sum(*)",
        "rm *.py,*.js src/**/tests/**/x *.*",
        r"open \\files\team",
        r"C:\Users\_ada\*.txt or D:\*.* or .\_build",
        r"C:\Пользователи\[new]",
        r"open src\__init__.py, then cd build\_deps",
        r"C:\Users\Jo Smith\_backup and D:\My Docs\~$report.docx",
        r"%TEMP%\_MEI123 or C:\Program Files (x86)\_old",
        "def __post_init__(self): __tablename__ = __getattr__ or __missing__(key)",
        r"^\d+\.\[x\]$",
        "ends in C:\\\nnext",
        r"¯\_(ツ)_/¯",
        "^_^ fine ^_^",
        "-_- no -_-",
        ">_<",
        ">5 people",
        "007. Bond",
        "10 - 3\n- 2",
        "+ 44 7700 900123",
        "- 5 degrees",
        "- 2\n- 3",
        "+ fast\n- dear",
        "1. one\n1. one again\n7. seven",
        "handlers[0](event) and [0]() and [](https://example.com)",
        "<std:vector> [a](ftp://example.com)",
        "~~~ hello ~~~\nthere",
        "https://de.wikipedia.org/wiki/K%C3%B6ln https://xn--bcher-kva.example",
        "> " * 30 + "deep",
    ],
)
def test_what_only_looks_like_markdown_is_shown_as_typed(content):
    assert Page(content).text.strip() == content
    assert to_text(content) == content


@pytest.mark.parametrize(
    ("content", "code"),
    [
        ("```retry(job)\nlog(job)```", "retry(job)\nlog(job)\n"),
        ("```SELECT 1\nFROM t\n```", "SELECT 1\nFROM t\n"),
        ("```first\nsecond```", "first\nsecond\n"),
        ("```你好\n世界\n```", "你好\n世界\n"),
        ("```ls\n```", "ls\n"),
        ("~~~a = 1\nb = 2\n~~~", "a = 1\nb = 2\n"),
        ("````\n```\ninner\n```\n````", "```\ninner\n```\n"),
    ],
)
def test_a_fence_keeps_its_first_and_last_line(content, code):
    assert to_html(f"{content}\nafter") == f"<pre><code>{code}</code></pre>\n<p>after</p>"


@pytest.mark.parametrize(
    ("content", "html"),
    [
        ("*a* _b_ **c** __d__", "<em>a</em> <em>b</em> <strong>c</strong> <strong>d</strong>"),
        ("(*really*), ***yes***.", "(<em>really</em>), <em><strong>yes</strong></em>."),
        ("un**believ**able *un*happy", "un<strong>believ</strong>able <em>un</em>happy"),
        ("**5**% of ~~10~~12", "<strong>5</strong>% of <s>10</s>12"),
        ("这是**重点**和*要点*内容", "这是<strong>重点</strong>和<em>要点</em>内容"),
        ("*강조*는 *مهم* *ज़रूरी* *🎉*", "<em>강조</em>는 <em>مهم</em> <em>ज़रूरी</em> <em>🎉</em>"),
        ("**`code`**", "<strong><code>code</code></strong>"),
        (r"\*plain\* \_so\_ \_\_a\_b\_\_ 2\*3", "*plain* _so_ __a_b__ 2*3"),
        (r"1\. no list", "1. no list"),
        ("```python\nprint(1)\n```", "<small>python</small></p>\n<pre><code>print(1)\n</code></pre>"),
        ("Look:\n> quoted", "<blockquote>\n<p>quoted</p>\n</blockquote>"),
        ("Steps:\n1. a\n2. b", "<ol>\n<li>a</li>\n<li>b</li>\n</ol>"),
        ("- 2 eggs\n- 3 pears", "<ul>\n<li>2 eggs</li>\n<li>3 pears</li>\n</ul>"),
        ("Steps:\n  - a\n  - b", "<ul>\n<li>a</li>"),
        ("Roses\n  are *red*", "<br>\n&nbsp;&nbsp;are <em>red</em>"),
        ("- ```\n  a\n- b", "<pre><code>a\n</code></pre>\n</li>\n<li>b</li>"),
        ('[the *docs*](https://example.com "Read")', 'href="https://example.com" title="Read"'),
    ],
)
def test_deliberate_formatting_works(content, html):
    assert html in to_html(content)


@pytest.mark.parametrize(
    "code",
    [
        "def ring(*bells):\n    for bell in bells:\n        bell.ring()\n\n    return 2 * 3 * 4",
        "if (a) {\n  b();\n}",
        "all:\n\tmake *.o",
        "jobs:\n  steps:\n    - run: x\n    - run: y",
        "    x = 1",
    ],
)
def test_code_without_a_fence_keeps_its_indentation(code):
    assert (
        to_html(f"Look:\n\n{code}\n\n*Why?*")
        == f"<p>Look:</p>\n<pre><code>{code}\n</code></pre>\n<p><em>Why?</em></p>"
    )


def test_a_long_rich_text_is_still_formatted_and_a_wide_row_loses_no_cell():
    assert (
        to_html("## Part\n\nSome **words** in a line of prose.\n\n" * 2000, rich=True).count("<h2>") == 2000
    )
    assert "lost" in to_html("| a |\n|---|\n| b | lost |", rich=True)


PIECES = st.sampled_from(
    [
        *"aZé0179ж字ก٣ \t\n*_~`\\[]()<>\"'.:-+#&;!@/，",
        *("**", "__", "~~", "```", "~~~", "\n\n", "\n> ", "\n- ", "\n1. ", "\n03) ", "\n  ", "```c\n", "]("),
        *("[a](", "https://e.org/", "https://e.org/%41", "mailto:", "a@e.org", ' "t")', "&amp;", "&#65;"),
        *("|", "\n# ", "a|b\n-|-\n", "\n    "),
    ]
)


@settings(max_examples=1500, deadline=None, derandomize=True, database=None)
@given(st.lists(PIECES, max_size=14).map("".join), st.booleans())
@example("```python\nx\n```", False)
@example('[a](https://e.org/b "c")', False)
@example("1. a\n02. b", False)
@example("- " * 10 + "deep\n\nshallow", False)
def test_every_letter_and_digit_typed_is_shown(content, rich):
    """The address of a link with a label counts, as does its title: a browser shows both on hovering."""
    page = Page(content, rich)
    shown = page.text + ("".join(page.targets + page.titles) if "](" in content else "")

    assert not Counter(filter(str.isalnum, content)) - Counter(shown)


@pytest.mark.parametrize(
    ("content", "text"),
    [
        ("**Hi** _you_, see [this](https://example.com) & `a<b`", "Hi you, see this & a<b"),
        ("> ~~old~~\n\n3. three\n4. four\n\n- more", "old 3. three 4. four • more"),
        ("```\nx = 1\n```", "x = 1"),
        ("**" + "long " * 9 + "end**", "long " * 7 + "long…"),
    ],
)
def test_a_preview_is_one_line_of_plain_text(content, text):
    assert preview(content, 40) == text
