"""Says where two sets of answers differ."""

_SHOWN = 25
_MISSING = "nothing"
# Fields that the release lacked, each with the value that it must have for the release's data.
_ADDED = {
    **dict.fromkeys(
        ["avatar_url", "phone", "title", "image_url", "action_taken", "within", "tenant", "cancel_key"]
    ),
    "actions": [],
    "push_data": None,
    "schedule": None,
    "schedules": {"recipient_of": [], "actor_of": [], "former_timezones": []},
    "suppressions": [],
    "data": {},
    **dict.fromkeys(["grouped_template", "email", "dedupe_window", "batch_window", "throttle"]),
    **dict.fromkeys(["category", "batch_key"]),
    **dict.fromkeys(["listed", "digest"], True),
    "revision": 1,
    "categories": {},
    "except_types": [],
    "required": False,
    "required_types": [],
    "delays": {},
    "tenants": [],
    "recent_sms": [],
    "strangers": "allow",
    "is_request": False,
    "asked_by": None,
    "thumbnail_url": None,
    "standing": "joined",
    "logins": [],
    "reports": [],
    **{name: [] for name in ("accepted", "declined", "choices", "people")},
    **dict.fromkeys(["archived", "blocked"], False),
    "stream": None,
    "limits": {"length": 10_000, "files": 10, "edit_seconds": 900, "delete_seconds": 3600},
    **dict.fromkeys(["viewers", "client_events", "managed", "frozen"], False),
    "audience": None,
    **dict.fromkeys(["expires_at", "email_from", "email_reply_to"]),
}
_ADDED_TO_CHATS = _ADDED | {"data": None}
_ADDED_TO_EXPORTED_MESSAGES = _ADDED_TO_CHATS | {"actions": None}
# The one has an email of its own. The other belongs to the community, which is off, and was never sent.
_ADDED_TO_TYPES = {"receipt": {"digest": False}, "group_invite": {"listed": False}}
_CHILD_ROOMS_WITHOUT_MEMBERS = ["post:1"]


def assert_same(before, after):
    __tracebackhide__ = True
    found = [
        f"{question}: {line}"
        for question, answer in before.items()
        for line in differences(answer, after[question])
    ]
    if found:
        raise AssertionError("\n".join([f"Differences from the release: {len(found)}", *found[:_SHOWN]]))


def differences(old, new, where=""):
    """One line for each value that differs. The types count, so 1 is neither 1.0 nor true."""
    if isinstance(old, dict) and isinstance(new, dict):
        if old.get("name") in _CHILD_ROOMS_WITHOUT_MEMBERS:
            old = old | {"audience": "parent"}  # The upgrade writes down what such a room always did.
        added = _ADDED_TO_CHATS if "frozen" in new or "stream" in new else _ADDED
        if "reply_to_id" in new:
            added = _ADDED_TO_EXPORTED_MESSAGES
        if "built_in" in new:
            added = added | _ADDED_TO_TYPES.get(new["key"], {})
        for name in old | new:
            if name in old and name in new:
                yield from differences(old[name], new[name], f"{where}.{name}")
            elif name == "within" and (new.get("entity") or {}).get("type") == "message":
                yield from differences(True, str(new[name]).startswith("chat:"), f"{where}.{name} is a chat")
            elif name == "channels" and name in new and "finished_at" in new:
                continue  # A send counts its deliveries, which are compared one by one.
            elif name == "missing" and name in new and "finished_at" in new:
                continue  # It is worked out from the type and the content, and is not stored.
            elif name == "people" and name not in old and new[name]:
                # The one group without a title has these two members, and is named by the other one.
                named = [person["id"] for person in new[name]]
                yield from differences(True, named in (["buyer"], ["seller"]), f"{where}.{name} is the other")
            elif name in old or name not in added or new[name] != added[name]:
                yield _line(f"{where}.{name}", _shown(old, name), _shown(new, name))
    elif isinstance(old, list) and isinstance(new, list):
        if len(old) != len(new):
            yield _line(where, f"{len(old)} items", f"{len(new)} items")
        for index, (first, second) in enumerate(zip(old, new, strict=False)):
            yield from differences(first, second, f"{where}[{index}]")
    elif type(old) is not type(new) or old != new:
        yield _line(where, repr(old), repr(new))


def _shown(fields, name):
    return repr(fields[name]) if name in fields else _MISSING


def _line(where, old, new):
    return f"{where} was {old[:200]}, and is {new[:200]}"
