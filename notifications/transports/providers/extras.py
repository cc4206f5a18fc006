from importlib import import_module
from typing import Any

from django.core.exceptions import ImproperlyConfigured


def require(module: str, *, extra: str) -> Any:
    """Imports an optional library when it is first needed."""
    try:
        return import_module(module)
    except ImportError:
        raise ImproperlyConfigured(
            f"{module} is not installed. Install it with: pip install 'belfry-server[{extra}]'"
        ) from None
