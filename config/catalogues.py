"""The languages that an operator adds in BELFRY_LOCALE_DIR."""

import json
from pathlib import Path

from babel import Locale, UnknownLocaleError
from django.utils.translation import to_language, to_locale

from config.env import BadSettingError

_SETTING = "BELFRY_LOCALE_DIR"


def languages_in(folder: str) -> list[tuple[str, str]]:
    """Returns the folder's languages as Django's LANGUAGES lists them, each under its own name."""
    if not folder:
        return []
    if not Path(folder).is_dir():
        raise BadSettingError(_SETTING, f"must name a folder, and {folder} is none.")
    return [_language(folder_path) for folder_path in sorted(Path(folder).glob("*/LC_MESSAGES"))]


def element_words_in(folder: str) -> dict[str, dict[str, str]]:
    """Returns what the embedded elements say in each language, by their English text."""
    files = sorted(Path(folder).glob("*/elements.json")) if folder else []
    return {to_language(file.parent.name): _words(file) for file in files}


def _words(file: Path) -> dict[str, str]:
    name = f"{file.parent.name}/{file.name}"
    try:
        words = json.loads(file.read_bytes())
    except (OSError, ValueError) as error:
        raise BadSettingError(_SETTING, f"has {name}, which cannot be read as JSON: {error}") from None
    if not isinstance(words, dict) or not all(isinstance(word, str) for word in words.values()):
        raise BadSettingError(_SETTING, f'has {name}, which must look like {{"All": "Wszystkie"}}.')
    return words


def _language(messages: Path) -> tuple[str, str]:
    name = messages.parent.name
    if not (messages / "django.mo").is_file():
        raise BadSettingError(_SETTING, f"lacks {name}/LC_MESSAGES/django.mo. Make it with msgfmt.")
    code = to_language(name)
    if name != to_locale(code):
        raise BadSettingError(_SETTING, f"has a folder {name}, which must be named {to_locale(code)}.")
    try:
        return code, Locale.parse(name).display_name or name
    except (UnknownLocaleError, ValueError):
        raise BadSettingError(_SETTING, f"has a folder {name}, which is no language such as pt_BR.") from None
