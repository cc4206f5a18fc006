"""The server's frames. Their `data` is a string, except in an error and in the success of a sign-in."""

from collections.abc import Mapping

from orjson import Fragment

from core.text.jsontext import dumps


def event(name: str, channel: str, data: str, **fields: str) -> bytes:
    return dumps({"event": name, "channel": channel, "data": data, **fields})


def notice(name: str, channel: str | None = None, /, **data: object) -> bytes:
    text = dumps(data).decode()
    return event(name, channel, text) if channel else dumps({"event": name, "data": text})


def error(message: str, code: int | None = None) -> bytes:
    return dumps({"event": "pusher:error", "data": {"code": code, "message": message}})


def signed_in(user_data: str) -> bytes:
    return dumps({"event": "pusher:signin_success", "data": {"user_data": user_data}})


def subscribed(channel: str, members: Mapping[str, str] | None = None) -> bytes:
    """`members` has each user's `user_info`, as JSON."""
    if members is None:
        return notice("pusher_internal:subscription_succeeded", channel)
    infos = {user_id: Fragment(info) for user_id, info in members.items()}
    presence = {"ids": list(members), "hash": infos, "count": len(members)}
    return notice("pusher_internal:subscription_succeeded", channel, presence=presence)


def member_added(channel: str, user_id: str, info: str) -> bytes:
    return notice("pusher_internal:member_added", channel, user_id=user_id, user_info=Fragment(info))


def member_removed(channel: str, user_id: str) -> bytes:
    return notice("pusher_internal:member_removed", channel, user_id=user_id)


def cursor(channel: str, **parts: object) -> bytes:
    """The client takes it when the channel's next frame has arrived, or with `now` at once."""
    return notice("pusher_internal:belfry_cursor", channel, **parts)


def reset(channel: str) -> bytes:
    return notice("belfry:reset", channel)
