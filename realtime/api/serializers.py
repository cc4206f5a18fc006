from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from typing import Any

from rest_framework import serializers
from rest_framework.fields import empty

from core.api.fields import MAX_SEQ, Data, Flag, Id, Ids, List, Query, Shape, Text
from core.api.paging import MAX_LIMIT, LimitQuery
from realtime.api.fields import Cursors, Lasts, RoomName
from realtime.models import MAX_ORIGIN_LENGTH, Audience, Visibility
from realtime.names import MAX_EVENT_LENGTH

MAX_MEMBERS_PER_CALL = 10_000
MAX_EVENTS_PER_CALL = 1000


class FeaturesSerializer(Shape):
    viewers = Flag(default=False, help_text="Subscribers see who else is subscribed.")
    client_events = Flag(default=False, help_text="Subscribed users may publish ephemeral events.")


class RoomKindSerializer(FeaturesSerializer):
    kind = Text(read_only=True)
    visibility = serializers.ChoiceField(Visibility.choices)


class RoomSerializer(FeaturesSerializer):
    name = RoomName(read_only=True)
    visibility = serializers.ChoiceField(Visibility.choices, required=False, allow_null=True)
    parent = RoomName(required=False, allow_null=True)  # type: ignore[assignment]
    audience = serializers.ChoiceField(
        Audience.values,
        default=None,
        allow_null=True,
        help_text="A send reaches the room's members. With `parent`, it goes to the parent if it has none.",
    )
    seq = serializers.IntegerField(read_only=True)
    member_count = serializers.IntegerField(read_only=True)

    def validate(self, attrs: Any) -> Any:
        if bool(attrs.get("visibility")) == bool(attrs.get("parent")):
            raise serializers.ValidationError({"visibility": "Give either a visibility or a parent."})
        return attrs


class MemberChangesSerializer(Shape):
    add = Ids(default=list, max_length=MAX_MEMBERS_PER_CALL)
    remove = Ids(default=list, max_length=MAX_MEMBERS_PER_CALL)


class MembersChangedSerializer(Shape):
    added = Ids()
    removed = Ids()
    unknown = Ids(help_text="Not added, because there is no such user.")


class RoomEventSerializer(Shape):
    event = Text(max_length=MAX_EVENT_LENGTH)
    data = Data(default=dict)  # type: ignore[assignment]
    ephemeral = Flag(default=False, help_text="Not stored and not numbered: only for those connected now.")
    origin = Text(
        default=None,
        allow_null=True,
        allow_blank=True,
        max_length=MAX_ORIGIN_LENGTH,
        help_text="The `belfry.origin` of the page that caused it, whose listeners then do not get it.",
    )

    def to_internal_value(self, data: Any) -> Any:
        """Checks a valid event without DRF's loop, which costs more than the checks. DRF words a refusal."""
        if isinstance(data, dict) and data.keys() <= self._checks.keys():
            with suppress(serializers.ValidationError):
                return {name: check(data.get(name, empty)) for name, check in self._checks.items()}
        return super().to_internal_value(data)

    @cached_property
    def _checks(self) -> dict[str, Callable[[Any], Any]]:
        return {name: field.run_validation for name, field in self.fields.items()}


class PublishedSerializer(Shape):
    seq = serializers.IntegerField(allow_null=True)


class BatchEventSerializer(RoomEventSerializer):
    room = RoomName()


class EventBatchSerializer(Shape):
    events = List(child=BatchEventSerializer(), max_length=MAX_EVENTS_PER_CALL)


class PublishedBatchSerializer(Shape):
    seqs = serializers.ListField(
        child=serializers.IntegerField(allow_null=True),
        help_text="In the order of the events. An ephemeral event has null.",
    )


class EventsQuery(LimitQuery):
    after = serializers.IntegerField(min_value=0, max_value=MAX_SEQ, default=0, help_text="A seq.")


class StoredEventSerializer(Shape):
    event = Text()
    room = RoomName()
    seq = serializers.IntegerField()
    origin = Text(required=False)
    data = Data()  # type: ignore[assignment]
    created_at = serializers.DateTimeField()


class StoredEventsSerializer(Shape):
    results = StoredEventSerializer(many=True)
    next = serializers.URLField(allow_null=True)
    seq = serializers.IntegerField(help_text="Of the room's last event.")
    missed = serializers.IntegerField(help_text="Events between `after` and this page that have expired.")


class SyncSerializer(Shape):
    guest = Flag(default=False, help_text="Without a login: only open rooms, and no identities.")
    cursors = Cursors(default=dict, allow_null=True)
    epoch = Text(default=None, allow_null=True, allow_blank=True)
    acks = Cursors(default=dict, allow_null=True)
    last = Lasts(
        default=dict, help_text="For rooms in `cursors`: how many of the latest events to start with."
    )

    def validate(self, attrs: Any) -> Any:
        if strays := attrs["last"].keys() - (attrs["cursors"] or {}).keys():
            raise serializers.ValidationError({"last": {min(strays): "Name this room in `cursors` too."}})
        return attrs


class SyncedSerializer(Shape):
    events = serializers.ListField(child=serializers.DictField())
    rooms = serializers.DictField(child=serializers.IntegerField())
    refused = serializers.ListField(child=serializers.CharField(allow_blank=True))
    epoch = Text()
    has_more = Flag()
    starts = serializers.DictField(
        child=serializers.IntegerField(),
        required=False,
        help_text="With `last`: the seq that those events follow.",
    )
    user_id = Id(allow_null=True, help_text="Null for a guest.")
    unread_count = serializers.IntegerField(required=False)


class PresenceSerializer(Shape):
    user_id = Id()
    online = Flag()
    last_seen = serializers.DateTimeField(allow_null=True)


class PresenceQuery(Shape):
    user = Ids(max_length=MAX_LIMIT, help_text="Repeat it for each user.")


class ConnectionSerializer(Shape):
    id = Text()
    server = Text()
    user_id = Id()
    device = Text()
    platform = Text(allow_blank=True)
    connected_at = serializers.DateTimeField()
    last_activity = serializers.DateTimeField()
    rooms = serializers.ListField(child=RoomName())


class SurveySerializer(Shape):
    unanswered = serializers.ListField(child=Text(), help_text="Servers that did not answer in time.")
    complete = Flag(help_text="False if one did not, or if Redis is down and the others are unknown.")


class ConnectionsSerializer(SurveySerializer):
    total_connections = serializers.IntegerField()
    active_users = serializers.IntegerField()
    guests = serializers.IntegerField(help_text="Their sockets are in none of the other counts.")
    max_guests = serializers.IntegerField(help_text="For each server.")
    max_connections = serializers.IntegerField(help_text="For each server.")
    max_connections_per_user = serializers.IntegerField()
    by_server = serializers.DictField(child=serializers.IntegerField())
    by_user = serializers.DictField(child=serializers.IntegerField())


class UserConnectionsSerializer(SurveySerializer):
    connections = ConnectionSerializer(many=True)


class DisconnectQuery(Query):
    reconnect = serializers.BooleanField(
        default=False, help_text="Close with 4005, not 4502, so that it comes back."
    )


class DisconnectedSerializer(SurveySerializer):
    disconnected = serializers.IntegerField()
