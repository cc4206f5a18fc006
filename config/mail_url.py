"""Reads EMAIL_URL. django-environ alone would pass over `?tls=`, and take `false` for yes."""

from dataclasses import dataclass
from urllib.parse import SplitResult, parse_qsl, unquote, urlsplit

import environ

from accounts.people.email_addresses import ascii_domain
from config.env import BadSettingError, parse_flag

SMTP_BACKEND = "notifications.transports.providers.email.backend.SmtpBackend"
FOLDER_BACKEND = "notifications.transports.providers.mail_folder.FolderBackend"

# As in Django, `tls` names STARTTLS, and `ssl` names TLS from the first byte.
_SCHEMES = {"smtp": {}, "smtp+tls": {"tls": True}, "smtp+ssl": {"ssl": True}, "smtps": {"ssl": True}}
_PLAIN_PORT, _STARTTLS_PORT, _TLS_PORT = 25, 587, 465


@dataclass(frozen=True)
class MailServer:
    backend: str = ""
    folder: str = ""
    host: str = ""
    port: int = _PLAIN_PORT
    user: str = ""
    password: str = ""
    use_tls: bool = False
    use_ssl: bool = False


def parse(raw: str) -> MailServer:
    url = urlsplit(raw)
    if url.scheme == "filemail":
        if url.netloc or url.path[:1] not in {"", "/"}:
            raise BadSettingError(
                "EMAIL_URL", "must name a folder by its whole path, as filemail:///var/mail."
            )
        return MailServer(FOLDER_BACKEND, folder=url.path)
    if url.scheme in _SCHEMES and url.hostname:
        return _smtp(url, ascii_domain(url.hostname))
    if url.scheme in environ.Env.EMAIL_SCHEMES.keys() - _SCHEMES.keys():
        return MailServer(environ.Env.EMAIL_SCHEMES[url.scheme])
    raise ValueError(raw)


def _smtp(url: SplitResult, host: str) -> MailServer:
    asked = _encryption_asked_by(url)
    tls, ssl = asked.get("tls"), asked.get("ssl", False)
    if url.scheme == "smtps" and url.port in {_PLAIN_PORT, _STARTTLS_PORT}:
        raise _refusal(f"has smtps, which is TLS from the first byte, but port {url.port} is for STARTTLS")
    return MailServer(
        SMTP_BACKEND,
        host=host,
        port=url.port or (_TLS_PORT if ssl else _STARTTLS_PORT if tls else _PLAIN_PORT),
        user=unquote(url.username or ""),
        password=unquote(url.password or ""),
        use_tls=bool(url.password) and not ssl if tls is None else tls,
        use_ssl=ssl,
    )


def _encryption_asked_by(url: SplitResult) -> dict[str, bool]:
    """Returns the encryption that the URL asks for.

    Whatever is not understood might have asked for encryption, so none of it is passed over.
    """
    unknown = _refusal("has something after the host that is not known")
    contradiction = _refusal("contradicts itself about encryption")
    if url.path.strip("/") or url.fragment:
        raise unknown
    asked = dict(_SCHEMES[url.scheme])
    for given, value in parse_qsl(url.query, keep_blank_values=True):
        if (name := given.lower().removeprefix("email_use_")) not in {"tls", "ssl"}:
            raise unknown
        try:
            wanted = parse_flag(value)
        except ValueError:
            raise unknown from None
        if asked.setdefault(name, wanted) != wanted:
            raise contradiction
    if asked.get("tls") and asked.get("ssl"):
        raise contradiction
    return asked


def _refusal(problem: str) -> BadSettingError:
    return BadSettingError(
        "EMAIL_URL",
        f"{problem}. Write smtp+tls://user:password@host:587 for STARTTLS, "
        "smtp+ssl://user:password@host:465 for TLS, or smtp://host:25 for no encryption.",
    )
