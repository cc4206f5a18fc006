"""One REDIS_URL, in the forms that redis-py, channels-redis and Celery each want."""

from dataclasses import dataclass
from typing import Any
from urllib.parse import parse_qsl, quote, unquote, urlsplit

from redis.connection import parse_url

SENTINEL_PORT = 26379


@dataclass(frozen=True)
class RedisAddress:
    url: str
    sentinels: tuple[tuple[str, int], ...] = ()
    master_name: str = ""
    db: int = 0
    username: str | None = None
    password: str | None = None
    sentinel_password: str | None = None

    @classmethod
    def parse(cls, url: str) -> "RedisAddress":
        """Raises ValueError. With Sentinel: sentinel://[user:password@]a,b,c/name[/db][?sentinel_password=…]"""
        parts = urlsplit(url)
        if parts.scheme in {"redis", "rediss"} and parse_url(url).get("host"):
            return cls(url)
        master_name, _, db = parts.path.strip("/").partition("/")
        hosts = [urlsplit(f"//{host}") for host in parts.netloc.rpartition("@")[2].split(",")]
        if parts.scheme != "sentinel" or not master_name or not all(host.hostname for host in hosts):
            raise ValueError("not a Redis URL")
        return cls(
            url,
            sentinels=tuple((str(host.hostname), host.port or SENTINEL_PORT) for host in hosts),
            master_name=unquote(master_name),
            db=int(db or 0),
            username=unquote(parts.username or "") or None,
            password=unquote(parts.password or "") or None,
            sentinel_password=dict(parse_qsl(parts.query)).get("sentinel_password"),
        )

    def master_options(self) -> dict[str, Any]:
        return {"db": self.db, "username": self.username, "password": self.password}

    def sentinel_options(self, timeout: float) -> dict[str, Any]:
        return {
            "password": self.sentinel_password,
            "socket_timeout": timeout,
            "socket_connect_timeout": timeout,
        }

    def layer_host(self, timeout: float) -> dict[str, Any]:
        # A subscriber is rightly silent for long. The layer's users bound their own waits.
        timeouts = {"socket_timeout": None, "socket_connect_timeout": timeout}
        if not self.sentinels:
            return {"address": self.url, **timeouts}
        return {
            "sentinels": list(self.sentinels),
            "master_name": self.master_name,
            "sentinel_kwargs": self.sentinel_options(timeout),
            **self.master_options(),
            **timeouts,
        }

    def broker_url(self) -> str:
        if not self.sentinels:
            if self.url.startswith("rediss:") and "ssl_cert_reqs" not in self.url:
                # Celery checks no certificate unless it is told to.
                return f"{self.url}{'&' if '?' in self.url else '?'}ssl_cert_reqs=required"
            return self.url
        login = (
            f"{quote(self.username or '', safe='')}:{quote(self.password, safe='')}@" if self.password else ""
        )
        hosts = [f"[{host}]:{port}" if ":" in host else f"{host}:{port}" for host, port in self.sentinels]
        return ";".join(f"sentinel://{login}{host}/{self.db}" for host in hosts)

    def broker_options(self) -> dict[str, Any]:
        if not self.sentinels:
            return {}
        return {"master_name": self.master_name, "sentinel_kwargs": self.sentinel_options(1)}
