from rest_framework import serializers

from accounts.api.serializers import PersonSerializer
from core.api.fields import Flag, Id, Ids, Query, Shape, Text, Whole
from core.api.paging import PageQuery
from core.text.jsontext import Json
from notifications.api.serializers.fields import Described, EntitySerializer, Moment
from notifications.models import State
from notifications.models.content import PASSED_ON


class TenantQuery(Query):
    tenant = Id(required=False, help_text="Only this tenant's.")


class InboxQuery(PageQuery, TenantQuery):
    unread = serializers.BooleanField(required=False, help_text="False gives those that were read.")
    type = serializers.CharField(required=False, max_length=2000, help_text="One, or several with commas.")
    category = serializers.CharField(required=False, max_length=2000, help_text="The same, of categories.")
    since = Moment(required=False, help_text="Only what became visible after this time.")
    held = serializers.BooleanField(required=False, help_text="What waits for the quiet to end, instead.")
    archived = serializers.BooleanField(required=False)
    snoozed = serializers.BooleanField(required=False)
    grouped = serializers.BooleanField(required=False, help_text="One result for each group.")
    group = serializers.UUIDField(required=False, help_text="Only this group.")

    def validate(self, attrs: Json) -> Json:
        states = [state for state in (State.HELD, State.ARCHIVED, State.SNOOZED) if attrs.pop(state, False)]
        if len(states) > 1:
            raise serializers.ValidationError({states[1]: "Choose one of held, archived and snoozed."})
        named = {"types": _keys(attrs, "type"), "categories": _keys(attrs, "category")}
        return attrs | named | {"state": states[0] if states else State.VISIBLE}


def _keys(attrs: Json, name: str) -> list[str]:
    """Takes a parameter that lists keys out of `attrs`."""
    named = attrs.pop(name, "")
    keys = [key.strip() for key in named.split(",") if key.strip()]
    if named and not keys:
        raise serializers.ValidationError({name: f"Name a {name}, or leave it out."})
    return keys


class ActionTakenSerializer(Shape):
    id = Text()
    at = Moment()


class NotificationSerializer(Shape):
    id = serializers.UUIDField()
    type = Text()
    category = Text(allow_null=True, help_text="The one that its type has today.")
    actor = PersonSerializer(allow_null=True)
    entity = EntitySerializer(allow_null=True)
    message = Text(allow_blank=True, help_text="Plain text, in the reader's language.")
    url = Text(allow_null=True)
    action_taken = ActionTakenSerializer(allow_null=True)
    read = Flag()
    read_at = Moment(allow_null=True)
    seen = Flag()
    state = Text(help_text="visible, held, snoozed or archived; unlisted if in-app was off for it.")
    until = Moment(allow_null=True, help_text="When its hold or snooze ends.")
    group = serializers.UUIDField(allow_null=True)
    seq = Whole(help_text="Of the event that made it visible, or 0.")
    created_at = Moment()
    visible_at = Moment()
    count = Whole(required=False, help_text="In the grouped view: how many it stands for.")
    unread = Whole(required=False)
    actors = PersonSerializer(many=True, required=False)
    actor_count = Whole(required=False)

    def get_fields(self) -> Json:
        return super().get_fields() | {
            name: Described(field.input.schema, allow_null=field.unset is None)
            for name, field in PASSED_ON.items()
        }


class UnreadCountSerializer(Shape):
    unread_count = Whole()


class ChoiceSerializer(Shape):
    ids = Ids(required=False, limit="BELFRY_MAX_INBOX_IDS")
    groups = Ids(
        required=False, limit="BELFRY_MAX_INBOX_IDS", help_text="The `group` of each whole group meant."
    )
    state = serializers.ChoiceField(
        [State.VISIBLE.value, State.HELD.value, State.SNOOZED.value, State.ARCHIVED.value],
        required=False,
        help_text="With `groups`: the `state` of their members. By default visible; for unarchive, archived.",
    )

    def validate(self, attrs: Json) -> Json:
        if not attrs.keys() & {"ids", "groups"}:
            raise serializers.ValidationError({"ids": "Say which notifications are meant."})
        if "state" in attrs and "groups" not in attrs:
            raise serializers.ValidationError({"state": "This goes with groups."})
        return attrs


class ChoiceOrAllSerializer(ChoiceSerializer):
    all = Flag(required=False)
    up_to_seq = Whole(
        required=False, allow_null=True, help_text="With `all`: the `seq` of the list on screen."
    )
    tenant = Id(required=False, allow_null=True, help_text="With `all`: only this tenant's, and its count.")

    def validate(self, attrs: Json) -> Json:
        if not attrs.get("all"):
            attrs.pop("all", None)
            for name in ("up_to_seq", "tenant"):
                if attrs.pop(name, None) is not None:
                    raise serializers.ValidationError({name: "This goes with all."})
            return super().validate(attrs)
        if attrs.keys() & {"ids", "groups", "state"}:
            raise serializers.ValidationError({"all": "Give either all, or ids and groups."})
        return attrs


class SnoozeSerializer(ChoiceSerializer):
    until = Moment()
