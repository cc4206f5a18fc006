import shutil

import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from .machine import free_port, require_program, scratch_folder
from .process import Process


class Redis(Process):
    """A throwaway Redis server. It stores nothing on disk, so it always starts empty.

    Arguments are lines of its configuration: `Redis(f"replicaof 127.0.0.1 {primary.port}")`, or
    `Redis(f"sentinel monitor belfry 127.0.0.1 {primary.port} 2", sentinel=True)`.
    """

    def __init__(self, *configuration, sentinel=False):
        program = require_program("redis-server")
        self.folder = scratch_folder("redis")
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"
        self.client = redis.Redis.from_url(
            self.url, decode_responses=True, socket_timeout=5, retry=Retry(NoBackoff(), 1)
        )
        lines = ["bind 127.0.0.1", f"port {self.port}", *([] if sentinel else ['save ""']), *configuration]
        file = self.folder / "redis.conf"
        file.write_text("\n".join(lines) + "\n")
        command = [program, file, *(["--sentinel"] if sentinel else [])]
        super().__init__("redis", command, self.folder / "redis.log", cwd=self.folder)

    def __exit__(self, *exception):
        self.stop()
        self.client.close()
        shutil.rmtree(self.folder, ignore_errors=True)

    def is_ready(self):
        try:
            return self.client.ping()
        except redis.AuthenticationError:
            return True
        except redis.RedisError:
            return False
