"""Finds the line of each name in a JSON text, which the json module does not tell."""

import json
import re

_TOKEN = re.compile(r'("(?:[^"\\]|\\.)*")(\s*:)?|[{}\n]|NaN|Infinity')
_NO_TEXT = re.compile("[\0\ud800-\udfff]")


def lines_of(text: str) -> dict[str, int]:
    """Returns the lines of valid JSON by path, such as `email.subject`.

    Raises JSONDecodeError for a name that is given twice, where json would keep the last in silence,
    and for a value that no server could store.
    """
    lines: dict[str, int] = {}
    path: list[str] = []
    names: list[set[str]] = []  # Each object that is open has had these.
    line = 1
    for token in _TOKEN.finditer(text):
        if token[1] and _NO_TEXT.search(json.loads(token[1])):
            raise json.JSONDecodeError("A text holds NUL, or half of a character", text, token.start())
        if token[0] in {"NaN", "Infinity"}:
            raise json.JSONDecodeError(f"{token[0]} is no number", text, token.start())
        if token[0] == "{":
            path.append("")
            names.append(set())
        elif token[0] == "}":
            del path[-1], names[-1]
        elif token[2]:
            path[-1] = json.loads(token[1])
            if path[-1] in names[-1]:
                raise json.JSONDecodeError(f"{token[1]} is given twice", text, token.start())
            names[-1].add(path[-1])
            lines[".".join(path)] = line
        line += token[0].count("\n")
    return lines
