import re

_ORIGIN = re.compile(r"[a-z][a-z0-9+.-]*://([a-z0-9_.-]+|\[[0-9a-f:]+\])(:[0-9]{1,5})?")
_DEFAULT_PORTS = {"http": ":80", "https": ":443"}


def clean_origin(given: str) -> str:
    """Returns the origin as a browser writes it: in lower case, with no slash and no default port."""
    if not _ORIGIN.fullmatch(origin := given.lower().rstrip("/")):
        raise ValueError(f"{origin} is not an origin, such as https://example.com.")
    return origin.removesuffix(_DEFAULT_PORTS.get(origin.partition(":")[0], ""))
