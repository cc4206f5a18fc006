"""What Belfry uses of its packages beyond their documentation. When one fails here, read what has moved."""

import inspect
import pkgutil
import subprocess
import sys
import tomllib
from importlib import metadata
from itertools import chain

import pytest
from django.db.backends.postgresql.base import DatabaseWrapper
from django.db.models import Value
from packaging.requirements import Requirement
from packaging.version import Version
from prometheus_client import REGISTRY, Gauge
from rest_framework.request import Request
from urllib3.connection import HTTPConnection

from accounts.models import Block
from scripts.environment import ROOT

pytestmark = pytest.mark.once

BACKEND = "django.db.backends.base.base:BaseDatabaseWrapper"
APNS = "aioapns.connection:APNsTLSClientProtocol"
SOCKET = "uvicorn.protocols.websockets.websockets_sansio_impl:WebSocketsSansIOProtocol"

# For each package, what is called or overridden, with its parameters.
CALLED = {
    "django": {
        f"{BACKEND}._cursor": "self name",
        f"{BACKEND}._commit": "self",
        f"{BACKEND}._rollback": "self",
        f"{BACKEND}._savepoint_rollback": "self sid",
        f"{BACKEND}._close": "self",
        f"{BACKEND}._set_autocommit": "self autocommit",
        "django.db.backends.postgresql.base:DatabaseWrapper._configure_connection": "self connection",
        "django.db.backends.sqlite3.base:DatabaseWrapper._start_transaction_under_autocommit": "self",
        "django.db.models.sql:Query.names_to_path": "self names opts allow_many fail_on_missing",
        "django.db.models.sql:Query.base_table_class.as_sql": "self compiler connection",
    },
    "psycopg": {
        "psycopg:Connection.wait": "self gen interval timeout",
        "psycopg.errors:error_from_result": "result encoding",
        "psycopg.generators:send": "pgconn",
        "psycopg.generators:fetch_many": "pgconn",
    },
    "uvicorn": {
        f"{SOCKET}.handle_connect": "self event",
        f"{SOCKET}.handle_text": "self event",
        f"{SOCKET}.handle_ping": "self",
        f"{SOCKET}.handle_pong": "self event",
        f"{SOCKET}.run_asgi": "self",
        "uvicorn.protocols.http.httptools_impl:HttpToolsProtocol.handle_websocket_upgrade": "self",
        "uvicorn.protocols.http.httptools_impl:HttpToolsProtocol.on_message_begin": "self",
        "uvicorn.protocols.http.httptools_impl:HttpToolsProtocol.on_headers_complete": "self",
        "uvicorn:Server.startup": "self sockets",
        "uvicorn:Server.shutdown": "self sockets",
        "uvicorn:Server.handle_exit": "self sig frame",
    },
    "aioapns": {
        f"{APNS}.__init__": "self apns_topic loop on_connection_lost auth_provider",
        f"{APNS}.send_notification": "self request",
        f"{APNS}.on_remote_settings_changed": "self changed_settings",
        f"{APNS}.on_data_received": "self raw_data stream_id",
        f"{APNS}.on_stream_ended": "self stream_id",
        "aioapns.connection:APNsBaseConnectionPool.create_connection": "self",
        "aioapns.connection:JWTAuthorizationHeaderProvider": "key key_id team_id",
    },
    "django-storages": {
        "storages.backends.s3:S3Storage._open": "self name mode",
        "storages.backends.s3:S3Storage._save": "self name content",
    },
    "firebase-admin": {"firebase_admin.messaging:_get_messaging_service": "app"},
    "python-liquid": {
        "liquid:RenderContext.raise_for_loop_limit": "self length",
        "liquid:RenderContext.filter": "self name token",
        "liquid.builtin.expressions:Path.evaluate": "self context",
        "liquid.builtin.expressions.primitive:RangeLiteral.evaluate": "self context",
    },
    "urllib3": {"urllib3.connection:HTTPConnection._new_conn": "self"},
}
CALLS = {path: parameters for calls in CALLED.values() for path, parameters in calls.items()}


@pytest.mark.parametrize("path", CALLS)
def test_it_takes_the_same_parameters(path):
    assert list(inspect.signature(pkgutil.resolve_name(path)).parameters) == CALLS[path].split()


def test_a_query_tells_what_it_joins_and_annotates():
    query = Block.objects.select_related("blocker").annotate(one=Value(1)).query
    assert query.select_related == {"blocker": {}}
    assert list(query.annotation_select) == ["one"]


def test_django_keeps_its_pools_on_the_class():
    assert isinstance(DatabaseWrapper._connection_pools, dict)


def test_a_connection_of_urllib3_keeps_the_name_to_look_up():
    assert HTTPConnection("example.com.")._dns_host == "example.com."


def test_psycopg_has_its_own_error_for_a_wait_that_timed_out():
    assert issubclass(pkgutil.resolve_name("psycopg.errors:_WaitTimeout"), Exception)


def test_prometheus_lists_its_collectors_and_tells_how_a_gauge_combines():
    gauge = Gauge("a_gauge_of_this_test", "", multiprocess_mode="livesum")
    try:
        with REGISTRY._lock:
            assert gauge in REGISTRY._collector_to_names
        assert gauge._multiprocess_mode == "livesum"
    finally:
        REGISTRY.unregister(gauge)


def test_a_request_of_the_rest_framework_holds_djangos_own(rf):
    own = rf.get("/")
    assert Request(own)._request is own


def test_daphne_makes_each_application_in_one_method():
    """In another process, because the import installs Twisted's reactor."""
    program = "import inspect, daphne.server as s; print(inspect.signature(s.Server.create_application))"
    printed = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True)
    assert printed.stdout.strip() == "(self, protocol, scope)"


@pytest.mark.parametrize("package", [*CALLED, "daphne", "djangorestframework", "prometheus-client"])
def test_the_next_minor_version_is_kept_out(package):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    declared = chain(project["dependencies"], *project["optional-dependencies"].values())
    [requirement] = [each for each in map(Requirement, declared) if each.name == package]
    installed = Version(metadata.version(package))
    assert installed in requirement.specifier
    assert f"{installed.major}.{installed.minor + 1}" not in requirement.specifier
