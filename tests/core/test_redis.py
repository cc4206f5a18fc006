import psutil
import pytest

from core.backends import redis

pytestmark = pytest.mark.production

ECHO = redis.script("return ARGV[1]")


def echo(text):
    return redis.run("tests", ECHO, [], [text])


def test_a_script_runs_on_a_redis_that_has_dropped_the_connection():
    assert echo("a") == "a"
    link = redis._own.link
    link.send_command("CLIENT", "ID")
    with redis.connected("tests") as client:
        assert client.client_kill_filter(_id=link.read_response()) == 1
    assert echo("b") == "b"


def test_failures_leave_no_connections_behind():
    echo("a")
    before = psutil.Process().num_fds()
    for _ in range(20):
        redis._breaker.failed(OSError())
        redis._breaker.worked()
        assert echo("a") == "a"
    assert psutil.Process().num_fds() <= before
