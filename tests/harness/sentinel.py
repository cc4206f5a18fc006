"""Two Redis servers under three real Sentinels."""

from contextlib import ExitStack, contextmanager

from .redis import Redis
from .waiting import eventually

NAME = "belfry"


class Cluster:
    def __init__(self, servers, sentinels):
        self.servers, self.sentinels = servers, sentinels
        self.url = f"sentinel://{','.join(f'127.0.0.1:{each.port}' for each in sentinels)}/{NAME}/0"

    @property
    def master(self):
        _, port = self.sentinels[0].client.sentinel_get_master_addr_by_name(NAME)
        return next(server for server in self.servers if server.port == port)

    def wait_until_redundant(self):
        def ready(sentinel):
            replicas = sentinel.client.sentinel_slaves(NAME)
            synced = [
                each for each in replicas if each["master-link-status"] == "ok" and not each["is_sdown"]
            ]
            return synced and len(sentinel.client.sentinel_sentinels(NAME)) == 2

        eventually(lambda: all(map(ready, self.sentinels)), timeout=60)

    def fail_over(self):
        """Kills the master, waits for its replica to be promoted, and returns the dead server."""
        old = self.kill_master()
        self.wait_for_successor(old)
        return old

    def kill_master(self):
        self.wait_until_redundant()
        old = self.master
        old.kill()
        return old

    def wait_for_successor(self, old):
        eventually(lambda: self.master is not old, timeout=60)

    def rejoin(self, server):
        server.start()
        server.client.replicaof("127.0.0.1", self.master.port)


@contextmanager
def sentinel_cluster():
    with ExitStack() as stack:
        master = stack.enter_context(Redis("repl-diskless-sync-delay 0"))
        replica = stack.enter_context(Redis("repl-diskless-sync-delay 0"))
        replica.client.replicaof("127.0.0.1", master.port)
        eventually(lambda: replica.client.info("replication")["master_link_status"] == "up")
        watching = [
            f"sentinel monitor {NAME} 127.0.0.1 {master.port} 2",
            f"sentinel down-after-milliseconds {NAME} 2000",
            f"sentinel failover-timeout {NAME} 5000",
        ]
        yield Cluster(
            [master, replica], [stack.enter_context(Redis(*watching, sentinel=True)) for _ in range(3)]
        )
