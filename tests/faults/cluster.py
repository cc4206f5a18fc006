"""The whole deployment, as processes on loopback."""

from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass

import httpx

from tests.harness import Postgres, Redis, Site, commands, free_port, require_program
from tests.harness.process import Process
from tests.harness.sentinel import sentinel_cluster

_PROXY = """
daemon off; master_process off; pid {folder}/nginx.pid; error_log stderr crit;
events {{ worker_connections 8000; }}
http {{
    access_log off;
    {temporary}
    upstream belfry {{ least_conn; {servers} }}
    server {{
        listen 127.0.0.1:{port};
        location / {{
            proxy_pass http://belfry;
            proxy_http_version 1.1;
            proxy_set_header Host $http_host;
            proxy_set_header Upgrade $http_upgrade;
            proxy_set_header Connection $http_connection;
            proxy_read_timeout 120s;
            proxy_request_buffering off;
            proxy_buffering off;
            client_max_body_size 0;
        }}
    }}
}}
"""


class Proxy(Process):
    def __init__(self, site):
        port, file = free_port(), site.folder / "nginx.conf"
        self.url = f"http://127.0.0.1:{port}"
        kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        file.write_text(
            _PROXY.format(
                folder=site.folder,
                port=port,
                temporary=" ".join(f"{kind}_temp_path {site.folder}/{kind};" for kind in kinds),
                servers=" ".join(f"server 127.0.0.1:{web.port} max_fails=0;" for web in site.webs),
            )
        )
        super().__init__("nginx", [require_program("nginx"), "-c", file], site.folder / "nginx.log")

    def is_ready(self):
        with suppress(httpx.TransportError), commands.http_client(self.url) as client:
            return client.get("/readyz").is_success
        return False


@dataclass
class Cluster:
    site: Site
    url: str
    postgres: Postgres | None = None
    redis: object = None  # a Redis, or a cluster of them under Sentinels


@contextmanager
def production(*, sentinel=False, env=None, web=2, workers=2):
    with ExitStack() as stack:
        postgres = stack.enter_context(Postgres(durable=True))
        redis = stack.enter_context(sentinel_cluster() if sentinel else Redis())
        site = stack.enter_context(Site(web=web, workers=workers, postgres=postgres, redis=redis, env=env))
        yield Cluster(site, stack.enter_context(Proxy(site)).url, postgres, redis)


@contextmanager
def embedded(*, env=None):
    with Site(env=env) as site:
        assert site.embedded
        yield Cluster(site, site.url)
