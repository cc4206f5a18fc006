"""What the fake remembers. A method is named after its call, and is given the calling user first."""

import copy
import functools
import json
import re
import uuid
import zoneinfo
from collections import Counter
from collections.abc import Collection
from datetime import datetime
from typing import Any
from urllib.parse import urlsplit

from belfry_client.base import Json
from belfry_client.errors import BelfryError
from belfry_client.testing import emails, missing, push_data, schedules
from belfry_client.testing.messages import Messages

BUILT_IN_TYPES = frozenset(
    {"system", "mention", "reply", "comment", "follow", "group_invite", "like", "group_join", "group_post"}
)
_AUDIENCES = ("recipients", "room", "everyone")
_MAX_DATA_BYTES = 16 * 1024
_MAX_MESSAGE_LENGTH = 4000
_ACTION_FIELDS = {"id", "label", "url"}
_KEY = re.compile("[a-z][a-z0-9_.-]{0,63}")
_ABOUT_KEYS = "Use up to 64 of a-z, 0-9, _, . and -, starting with a letter."
_ADDRESS = re.compile(r".+@(localhost|[^@\s]+\.[^@\s]+)")
_time_zones = functools.cache(zoneinfo.available_timezones)

User = str | None


def invalid(field: str, problem: str, code: str = "invalid") -> BelfryError:
    return BelfryError(f"{field}: {problem}", status=400, code=code, fields={field: [problem]})


def _found(kept: dict[str, Json], name: str, code: str = "not_found") -> Json:
    if name not in kept:
        raise BelfryError(f"There is no {name}.", status=404, code=code)
    return dict(kept[name])


class State:
    def __init__(self, link_schemes: Collection[str]) -> None:
        self.sends: dict[str, Json] = {}
        self._missing: dict[str, list[str]] = {}  # by send
        self._schemes = {"", "http", "https", *link_schemes}
        self._users: dict[str, Json] = {}
        self._types: dict[str, Json] = {key: {"key": key, "built_in": True} for key in BUILT_IN_TYPES}
        self._suppressions: dict[str, Json] = {}
        self._revisions = Counter(BUILT_IN_TYPES)
        self._categories: dict[str, Json] = {}
        self._schedules: dict[str, Json] = {}
        self._rooms: dict[str, Json] = {}
        self._ended: set[tuple[str, str]] = set()  # Each is a user's id and a session.
        self._started_with: dict[str, Json] = {}  # by chat
        self._chats: dict[str, Json] = {}
        self._members: dict[str, set[str]] = {}  # by chat
        self._archivers: dict[str, set[User]] = {}  # by chat
        self._messages = Messages()

    def users_put(self, user: User, user_id: str, /, **fields: Any) -> Json:
        username = fields.get("username")
        if any(user["username"] == username and user["id"] != user_id for user in self._users.values()):
            raise BelfryError("This username is taken.", status=409, code="username_taken")
        if fields.get("email") and not _ADDRESS.fullmatch(fields["email"].strip()):
            raise invalid("email", "Enter a valid email address.")
        if fields.get("timezone") and _time_zones() and fields["timezone"] not in _time_zones():
            raise invalid("timezone", "Give a time zone such as Europe/Berlin.")
        new = {"id": user_id, "username": user_id, "is_active": True}
        self._users[user_id] = self._users.get(user_id, new) | fields
        return dict(self._users[user_id])

    def users_put_many(self, user: User, /, users: list[Json]) -> Json:
        before = len(self._users)
        self._users |= {
            str(user["id"]): self._users.get(
                str(user["id"]), {"username": str(user["id"]), "is_active": True}
            )
            | user
            | {"id": str(user["id"])}
            for user in users
        }
        return {"created": len(self._users) - before, "updated": len(users) - len(self._users) + before}

    def users_get(self, user: User, user_id: str, /) -> Json:
        return _found(self._users, user_id, "unknown_user")

    def users_delete(self, user: User, user_id: str, /) -> Json:
        return self.users_get(user, user_id) and self._users.pop(user_id)

    def users_token(self, user: User, user_id: str, /, session: str | None = None) -> Json:
        if self.users_get(user, user_id)["is_active"] is False:
            raise BelfryError("This user is not active.", status=409, code="inactive_user")
        if (user_id, session) in self._ended:
            raise BelfryError("This session has been ended.", status=409, code="session_ended")
        return {"access": f"fake-access-{user_id}", "refresh": f"fake-refresh-{user_id}"}

    def users_revoke_tokens(self, user: User, user_id: str, /, session: str | None = None) -> Json:
        if session:
            self._ended.add((user_id, session))
        return {}

    def suppressions_put(self, user: User, address: str, /, reason: str = "manual") -> Json:
        if not _ADDRESS.fullmatch(address := address.lower()):
            raise invalid("address", "Give an email address, such as ada@example.com.")
        self._suppressions[address] = {"address": address, "reason": reason}
        return dict(self._suppressions[address])

    def suppressions_get(self, user: User, address: str, /) -> Json:
        return _found(self._suppressions, address.lower())

    def suppressions_list(self, user: User, /, **query: Any) -> Json:
        return {"results": [dict(row) for _address, row in sorted(self._suppressions.items())]}

    def suppressions_delete(self, user: User, address: str, /) -> Json:
        return self.suppressions_get(user, address) and self._suppressions.pop(address.lower())

    def me_get(self, user: str, /) -> Json:
        return self.users_get(None, user)

    def types_put(self, user: User, name: str, /, **fields: Any) -> Json:
        if name not in BUILT_IN_TYPES and "template" not in fields:
            raise invalid("template", "This field is required.")
        if fields.get("category") is not None and not _KEY.fullmatch(fields["category"]):
            raise invalid("category", _ABOUT_KEYS)
        before = self._types.get(name, {})
        after = (before if name in BUILT_IN_TYPES else {"key": name, "built_in": False}) | fields
        if after.get("batch_key") and not after.get("batch_window"):
            raise invalid("batch_key", "Give a batch_window too.")
        self._types[name] = after
        self._revisions[name] += after != before
        return self.types_get(user, name)

    def types_get(self, user: User, name: str, /) -> Json:
        found = _found(self._types, name)
        return {"listed": True, "digest": not found.get("email"), **found, "revision": self._revisions[name]}

    def types_preview(self, user: User, name: str, /, **send: Any) -> Json:
        return {"missing": missing.names(send, _found(self._types, name, "unknown_type"))}

    def types_delete(self, user: User, name: str, /) -> Json:
        if not self.types_get(user, name)["built_in"]:
            return self._types.pop(name)
        original = {"key": name, "built_in": True}
        self._revisions[name] += self._types[name] != original
        self._types[name] = original
        return {}

    def categories_put(self, user: User, key: str, /, **fields: Any) -> Json:
        if not _KEY.fullmatch(key):
            raise invalid("key", _ABOUT_KEYS)
        self._categories[key] = {name: value for name, value in fields.items() if value}
        return self.categories_get(user, key)

    def categories_get(self, user: User, key: str, /) -> Json:
        named: Json = {found["category"]: {} for found in self._types.values() if found.get("category")}
        plain = {"key": key, "label": key.replace("_", " ").capitalize(), "translations": {}}
        return plain | _found(named | self._categories, key, "unknown_category")

    def categories_list(self, user: User, /) -> Json:
        keys = {*self._categories, *filter(None, (found.get("category") for found in self._types.values()))}
        return {"results": [self.categories_get(user, key) for key in sorted(keys)]}

    def categories_delete(self, user: User, key: str, /) -> Json:
        return self.categories_get(user, key) and self._categories.pop(key, {})

    def definitions_get(self, user: User, /) -> Json:
        types = {
            key: {name: value for name, value in found.items() if name not in {"key", "built_in"}}
            for key, found in self._types.items()
        }
        return {
            "types": {key: found for key, found in types.items() if found},
            "categories": {**self._categories},
        }

    def definitions_update(self, user: User, /, dry_run: bool = False, **given: Json) -> Json:
        trial, before = copy.copy(self), self.definitions_get(user)
        trial._types, trial._categories = {**self._types}, {**self._categories}
        trial._revisions = self._revisions.copy()
        for kind, definitions in given.items():
            for key, fields in definitions.items():
                if fields != before[kind].get(key):
                    trial._replace(kind, key, fields)
        after = trial.definitions_get(user)
        if not dry_run:
            self._types, self._categories, self._revisions = trial._types, trial._categories, trial._revisions
        changes = [
            {"kind": kind, "key": key, "before": before[kind].get(key), "after": after[kind].get(key)}
            for kind in sorted(given)
            for key in sorted(given[kind])
        ]
        return {"changes": [change for change in changes if change["before"] != change["after"]]}

    def _replace(self, kind: str, key: str, fields: Json | None) -> None:
        try:
            if fields is None:
                (self.types_delete if kind == "types" else self.categories_delete)(None, key)
            elif kind == "categories":
                self.categories_put(None, key, **fields)
            else:
                if key in BUILT_IN_TYPES:
                    self._types[key] = {"key": key, "built_in": True}
                self.types_put(None, key, **fields)
        except BelfryError as error:
            [(name, [problem])] = error.fields.items()
            raise invalid(f"{kind}/{key}/{name}", problem) from None

    def schedules_put(self, user: User, key: str, /, dry_run: bool = False, **fields: Any) -> Json:
        for field, problem in schedules.faults(fields):
            raise invalid(field, problem)
        self._check(fields["send"], "send.")
        start = datetime.fromisoformat(fields["start"]).isoformat(timespec="seconds")
        schedule = fields | {"key": key, "start": start, "next": [start]}
        if not dry_run:
            self._schedules[key] = schedule
        return dict(schedule)

    def schedules_get(self, user: User, key: str, /) -> Json:
        return _found(self._schedules, key, "unknown_schedule")

    def schedules_list(self, user: User, /, **query: Any) -> Json:
        return {"results": [self.schedules_get(user, key) for key in sorted(self._schedules)]}

    def schedules_delete(self, user: User, key: str, /) -> Json:
        return self.schedules_get(user, key) and self._schedules.pop(key)

    def rooms_put(self, user: User, name: str, /, **fields: Any) -> Json:
        if bool(fields.get("visibility")) == bool(fields.get("parent")):
            raise invalid("visibility", "Give either a visibility or a parent.")
        if parent := fields.get("parent"):
            self.rooms_get(user, parent)
        elif fields.get("audience") == "parent":
            raise invalid("audience", "Only a room with a parent can hand its sends to it.")
        self._rooms[name] = {"name": name, "seq": self._rooms.get(name, {}).get("seq", 0), **fields}
        return dict(self._rooms[name])

    def rooms_get(self, user: User, name: str, /) -> Json:
        return _found(self._rooms, name, "room_not_found")

    def rooms_delete(self, user: User, name: str, /) -> Json:
        for child in [key for key, room in self._rooms.items() if room.get("parent") == name]:
            self.rooms_delete(user, child)
        return self.rooms_get(user, name) and self._rooms.pop(name)

    def room_kinds_put(self, user: User, kind: str, /, **fields: Any) -> Json:
        self._rooms[kind] = {"kind": kind, **fields}
        return dict(self._rooms[kind])

    def rooms_change_members(self, user: User, name: str, /, **fields: Any) -> Json:
        if (kind := name.partition(":")[0]) in {"user", "chat", "admin"}:
            raise invalid("name", f"Belfry manages {kind} rooms itself.", "reserved_kind")
        self._require_room(user, name)
        members = self._rooms[name].setdefault("members", set())
        add, remove = ([*map(str, fields.get(change, ()))] for change in ("add", "remove"))
        added = [user_id for user_id in add if user_id in self._users and user_id not in members]
        removed = [user_id for user_id in remove if user_id in members]
        members ^= {*added, *removed}
        return {
            "added": added,
            "removed": removed,
            "unknown": [user_id for user_id in add if user_id not in self._users],
        }

    def rooms_publish(self, user: User, name: str, /, **fields: Any) -> Json:
        self._require_room(user, name)
        if fields.get("ephemeral"):
            return {}
        self._rooms[name]["seq"] += 1
        return dict(self._rooms[name])

    def rooms_publish_many(self, user: User, /, **fields: Any) -> Json:
        events = fields["events"]
        for event in events:
            self._require_room(user, event["room"])
        return {"seqs": [self.rooms_publish(user, event["room"], **event).get("seq") for event in events]}

    def _require_room(self, user: User, name: str) -> None:
        kind, _, own_id = name.partition(":")
        if kind in {"admin", *self._rooms} or (kind == "user" and own_id in self._users):
            self._rooms.setdefault(name, {"name": name, "seq": 0})
        self.rooms_get(user, name)

    def chats_create(self, user: User, /, **fields: Any) -> Json:
        if unknown := [user_id for user_id in fields["members"] if str(user_id) not in self._users]:
            raise invalid("members", f"There is no user {unknown[0]}.")
        for chat in self._chats.values():
            if fields.get("key") and chat.get("key") == fields["key"]:
                self._require_same(chat, fields)
                return dict(chat)
        chat_id = str(uuid.uuid4())
        self._started_with[chat_id] = dict(fields)
        fields.setdefault("managed", bool(fields.get("key")) and "creator" not in fields)
        room = f"chat:{chat_id}"
        self._chats[chat_id] = {**fields, "id": chat_id, "room": room, "members": []}
        self._members[chat_id] = {
            str(user_id) for user_id in (*fields["members"], user) if user_id is not None
        }
        self._rooms[room] = {"name": room, "seq": 0}
        return self.chats_get(user, chat_id)

    def chats_get(self, user: User, chat_id: str, /) -> Json:
        is_hidden = user is not None and user not in self._members.get(chat_id, ())
        chat = _found({} if is_hidden else self._chats, chat_id, "chat_not_found")
        return chat | {
            "member_count": len(self._members[chat_id]),
            "archived": user in self._archivers.get(chat_id, ()),
        }

    def chats_list(self, user: User, /, **query: Any) -> Json:
        member, archived = user or query.get("user"), query.get("archived") == "true"
        own = [chat_id for chat_id in self._chats if member is None or member in self._members[chat_id]]
        chats = [self.chats_get(user, chat_id) for chat_id in reversed(own)]
        wanted = {name: query[name] for name in ("key", "tenant") if name in query} | {"archived": archived}
        return {"results": [chat for chat in chats if all(chat.get(name) == wanted[name] for name in wanted)]}

    def chats_delete(self, user: User, chat_id: str, /) -> Json:
        self.chats_get(user, chat_id)
        self._messages.forget_chat(chat_id)
        del self._chats[chat_id], self._members[chat_id]
        return {}

    def chats_update(self, user: User, chat_id: str, /, **fields: Any) -> Json:
        self.chats_get(user, chat_id)
        if "archived" in fields:
            archivers = self._archivers.setdefault(chat_id, set())
            (archivers.add if fields.pop("archived") else archivers.discard)(user)
        self._chats[chat_id] |= fields
        return self.chats_get(user, chat_id)

    def chats_change_members(self, user: User, chat_id: str, /, **fields: Any) -> Json:
        self.chats_get(user, chat_id)
        add, remove = ({*map(str, fields.get(change) or ())} for change in ("add", "remove"))
        self._members[chat_id] = (self._members[chat_id] | (add & self._users.keys())) - remove
        return {}

    def chats_remove_member(self, user: User, chat_id: str, user_id: str, /) -> Json:
        return self.chats_change_members(user, chat_id, remove=[user_id])

    def chats_leave(self, user: str, chat_id: str, /) -> Json:
        return self.chats_remove_member(user, chat_id, user)

    def messages_send(self, user: User, chat_id: str, /, **fields: Any) -> Json:
        if (sender := user or fields.get("sender")) is None:
            raise invalid("sender", "Name the member who writes.")
        room = self.chats_get(str(sender), chat_id)["room"]
        message = self._messages.add(chat_id, str(sender), fields, by_key=user is None)
        if "seq" not in message:
            message |= self.rooms_publish(user, room)
            self._archivers.pop(chat_id, None)
        return self.messages_get(user, message["id"])

    def messages_get(self, user: User, message_id: str, /) -> Json:
        message = self._messages.get(message_id, user)
        if user is not None and user not in self._members[message["chat_id"]]:
            raise BelfryError("There is no such message in your chats.", status=404, code="message_not_found")
        return message

    def messages_append(self, user: User, message_id: str, /, **fields: Any) -> Json:
        return self._messages.append(message_id, **fields)

    def messages_stop(self, user: User, message_id: str, /) -> Json:
        self.messages_get(user, message_id)
        self._messages.stop(message_id)
        return self.messages_get(user, message_id)

    def messages_take_action(self, user: str, message_id: str, action: str, /) -> Json:
        self.messages_get(user, message_id)
        self._messages.choose(message_id, user, action)
        return self.messages_get(user, message_id)

    def notifications_send(self, user: User, /, **send: Any) -> Json:
        self._check(send, "")
        if send.get("dry_run"):
            return {"_status": 200, "missing": missing.names(send, self._types[send["type"]])}
        return {"id": self._keep(send)}

    def notifications_send_many(self, user: User, /, sends: list[Json]) -> Json:
        for number, send in enumerate(sends):
            self._check(send, f"sends.{number}.")
        return {"ids": [self._keep(send) for send in sends]}

    def notifications_retract(self, user: User, /, **fields: Any) -> Json:
        if not {"entity", "cancel_key"} & fields.keys():
            raise invalid("entity", "Give an entity or a cancel_key.")
        for name in ("type", "actor", "recipients"):
            if name in fields and fields[name] in (None, []):
                raise invalid(name, "Give it a value. Leaving it out takes back more.")
        known = {*self._types, *(send["type"] for send in self.sends.values())}
        if "type" in fields and fields["type"] not in known:
            raise invalid("type", "There is no such type.", "unknown_type")
        return {}

    def sends_get(self, user: User, send_id: str, /) -> Json:
        send = _found(self.sends, send_id)
        return {"id": send_id, "type": send["type"], "status": "done", "missing": self._missing[send_id]}

    def _require_same(self, chat: Json, fields: Json) -> None:
        differing = [
            name
            for name in ("title", "data", "tenant", "managed")
            if fields.get(name) not in (None, "", chat.get(name))
        ]
        if {*map(str, fields["members"])} != self._members[chat["id"]]:
            differing.append("members")
        if differing and fields != self._started_with[chat["id"]]:
            problems = {name: ["The existing chat differs in this."] for name in differing}
            raise BelfryError(
                "This chat exists, and differs.", status=409, code="chat_exists", fields=problems
            )

    def _keep(self, send: Json) -> str:
        for recipient in send.get("recipients") or ():
            if isinstance(recipient, dict) and "id" in recipient:
                self.users_put(None, str(recipient["id"]), **recipient | {"id": str(recipient["id"])})
        self.sends[send_id := str(uuid.uuid4())] = send
        self._missing[send_id] = missing.names(send, self._types[send["type"]])
        return send_id

    def _check(self, send: Json, path: str) -> None:
        audiences = [audience for audience in _AUDIENCES if send.get(audience) not in (None, False)]
        if len(audiences) != 1:
            field = audiences[-1] if audiences else _AUDIENCES[0]
            raise invalid(path + field, "Give exactly one of recipients, room and everyone.")
        if send.get("everyone") and send.get("tenant") is not None:
            raise invalid(f"{path}everyone", "This would reach every tenant. Send to the workspace's `room`.")
        if send.get("outlives_access") and send.get("within"):
            raise invalid(f"{path}outlives_access", "Give either this or within.")
        message = send.get("message") or ""
        if (send["type"] == "system" and not message.strip()) or len(message) > _MAX_MESSAGE_LENGTH:
            raise invalid(f"{path}message", f"Give a message of 1 to {_MAX_MESSAGE_LENGTH} characters.")
        if (
            len(json.dumps(send.get("data"), separators=(",", ":"), ensure_ascii=False).encode())
            > _MAX_DATA_BYTES
        ):
            raise invalid(f"{path}data", f"At most {_MAX_DATA_BYTES} bytes, as JSON.")
        for number, action in enumerate(send.get("actions") or ()):
            if unknown := sorted(action.keys() - _ACTION_FIELDS):
                raise invalid(f"{path}actions.{number}.{unknown[0]}", "There is no such field.")
        links = {"entity.url": (send.get("entity") or {}).get("url"), "image_url": send.get("image_url")}
        links |= {f"actions.{n}.url": action.get("url") for n, action in enumerate(send.get("actions") or ())}
        for field, link in links.items():
            if urlsplit(link or "").scheme not in self._schemes:
                raise invalid(path + field, "A link is http(s), or relative such as /posts/42.")
        if send["type"] not in self._types:
            raise invalid(f"{path}type", "There is no such type. Add it with types.put.")
        for field, problem in (*emails.faults(send, self._types[send["type"]]), *push_data.faults(send)):
            raise invalid(path + field, problem)
        for room in filter(None, (send.get("room"), send.get("within"))):
            if room.partition(":")[0] not in self._rooms:
                self.rooms_get(None, room)
