"""Pusher's HTTP API. Its libraries want exactly 200, and a JSON object."""

import functools
from collections.abc import Callable
from typing import Any

import orjson
from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseNotAllowed
from django.utils import timezone
from django.views.decorators.csrf import csrf_exempt

from core.backends.redis import RedisDownError
from core.db.group_commit import LockedError
from core.db.transactions import OUTAGES
from core.errors import Busy, Invalid, Problem, Unavailable
from core.http import thread_pools
from core.http.middleware import outage_problem
from core.http.responses import problem_json
from core.text.jsontext import Json, dumps
from pusher_protocol import names
from pusher_protocol.http import signed, triggering
from pusher_protocol.http.signed import Call
from pusher_protocol.models import App, CachedEvent
from pusher_protocol.services import occupancy, sockets

View = Callable[..., HttpResponse]

_ONLY_PRESENCE = "Only presence channels have users."


def _signed(method: str) -> Callable[[Callable[..., Json]], View]:
    """Makes a view of a function that takes the admitted call, its app and the values in the path."""

    def decorate(answer: Callable[..., Json]) -> View:
        @csrf_exempt
        @functools.wraps(answer)
        def view(request: HttpRequest, app_id: str | None = None, **values: Any) -> HttpResponse:
            if request.method != method:
                return HttpResponseNotAllowed([method])
            query, address = request.META.get("QUERY_STRING", ""), request.META.get("REMOTE_ADDR", "")
            call = Call(method, request.path_info, query, request.read(), address, app_id)
            try:
                if refusal := signed.admit_all([call]).get(call):
                    raise refusal
                return HttpResponse(dumps(answer(call, call.app, **values)), content_type="application/json")
            except Problem as problem:
                return problem_json(problem)
            except RedisDownError:
                return problem_json(Unavailable("Redis, which knows the subscribers, cannot be reached."))
            except OUTAGES as error:
                return problem_json(outage_problem(error))

        return view

    return decorate


@_signed("POST")
def trigger(call: Call, app: App) -> Json:
    """Serves the triggers that are too large, or too unusual, to share a commit."""
    [outcome] = triggering.run([call], patience=settings.BELFRY_DATABASE_TIMEOUT)
    if isinstance(outcome, Exception):
        raise Busy() if isinstance(outcome, LockedError) else outcome
    return outcome


@_signed("GET")
def channels(call: Call, app: App) -> Json:
    info = occupancy.clean_info(call.params.get("info"), "info")
    prefix = call.params.get("filter_by_prefix", "")
    if prefix:
        names.clean_channel(prefix, "filter_by_prefix")
    if "user_count" in info and not names.is_presence(prefix):
        raise Invalid.field("info", f"{_ONLY_PRESENCE} Add filter_by_prefix=presence-.")
    thread_pools.move_to(thread_pools.OTHER_SERVERS)
    found = occupancy.occupied(app, prefix) if names.is_listed(prefix) else {}
    cached = _cached(app, list(found)) if "cache" in info else {}
    return {
        "channels": {name: share.counts(name, info) | cached.get(name, {}) for name, share in found.items()}
    }


@_signed("GET")
def channel(call: Call, app: App, name: str) -> Json:
    name, info = names.clean_channel(name), occupancy.clean_info(call.params.get("info"), "info")
    if "user_count" in info and not names.is_presence(name):
        raise Invalid.field("info", _ONLY_PRESENCE)
    share = occupancy.of_channels(app, [name])[name]
    cached = _cached(app, [name]).get(name, {}) if "cache" in info else {}
    return {"occupied": share.sockets > 0, **share.counts(name, info), **cached}


@_signed("GET")
def users(call: Call, app: App, name: str) -> Json:
    if not names.is_presence(names.clean_channel(name)):
        raise Invalid.field("channel", _ONLY_PRESENCE)
    return {"users": [{"id": user_id} for user_id in occupancy.of_channels(app, [name])[name].members]}


@_signed("POST")
def terminate(call: Call, app: App, user_id: str) -> Json:
    sockets.terminate(app, names.clean_user_id(user_id, "user_id"))
    return {}


def _cached(app: App, asked: list[str]) -> dict[str, Json]:
    """Returns the attribute `cache` of each of these that is a cache channel."""
    now = timezone.now()
    rooms = {name: names.room_of(app.namespace, name) for name in asked if names.is_cache(name)}
    events = CachedEvent.objects.filter(expires_at__gt=now).in_bulk(rooms.values())

    def describe(event: CachedEvent) -> Json:
        return {
            "data": orjson.loads(event.frame)["data"],
            "ttl": int((event.expires_at - now).total_seconds()),
        }

    return {
        name: {"cache": describe(events[room]) if room in events else None} for name, room in rooms.items()
    }
