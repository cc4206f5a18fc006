from contextlib import suppress
from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from core.admin import LargeTableAdmin, ReadOnlyAdmin
from core.errors import Invalid
from realtime.models import Audience, Epoch, Event, Membership, Presence, Room, RoomKind, Visibility
from realtime.names import FOREIGN, RESERVED_KINDS, ROOM_RULE, is_room, kind_key, kind_of
from realtime.services import kinds, rooms
from realtime.services.access import NoSuchRoom

_RESERVED = "Belfry manages user, chat and admin rooms itself."


def _is_reserved(room: str) -> bool:
    return kind_of(room) in RESERVED_KINDS


def _refuse_reserved(names: list[str]) -> None:
    if any(map(_is_reserved, names)):
        raise Invalid(_RESERVED)


class RoomForm(forms.ModelForm):
    def clean_key(self) -> str:
        key: str = self.cleaned_data["key"]
        if not is_room(key) or _is_reserved(key):
            raise forms.ValidationError(_RESERVED if is_room(key) else ROOM_RULE)
        return key

    def clean(self) -> None:
        parent = self.cleaned_data.get("parent")
        if not self.errors and bool(self.cleaned_data["visibility"]) == bool(parent):
            raise forms.ValidationError("Give a visibility or a parent, and not both.")
        if parent and (parent.is_kind or _is_reserved(parent.key)):
            self.add_error("parent", ROOM_RULE if parent.is_kind else _RESERVED)
        if not (self.errors or parent) and self.cleaned_data["audience"] == Audience.PARENT:
            self.add_error("audience", "Only a room with a parent can hand its sends to it.")


class RoomKindForm(forms.ModelForm):
    visibility = forms.ChoiceField(choices=Visibility.choices)

    class Meta:
        labels = {"key": "Kind"}
        help_texts = {"key": "Such as post. Every room of this kind then exists without being defined."}

    def clean_key(self) -> str:
        try:
            key = kind_key(kinds.clean_kind(self.cleaned_data["key"].removesuffix(":")))
        except Invalid as problem:
            raise forms.ValidationError(problem.message) from None
        if RoomKind.objects.filter(key=key).exists():
            raise forms.ValidationError("This kind is defined already.")
        return key

    def validate_unique(self) -> None:
        """Does nothing, because a deleted kind keeps its row, and may be defined again."""


@admin.register(Room)
class RoomAdmin(LargeTableAdmin):
    form = RoomForm
    list_display = ["key", "visibility", "parent_id", "member_count", "seq", "viewers", "client_events"]
    list_filter = ["visibility"]
    search_fields = ["=key", "key"]
    ordering = ["key"]
    actions = ["remove"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Room]:
        return super().get_queryset(request).filter(is_kind=False).exclude(key__startswith=FOREIGN)

    def get_fields(self, request: HttpRequest, obj: Room | None = None) -> list[Any]:
        features = ["viewers", "client_events", "audience"]
        return ["key", "visibility", "parent", *features, *self.get_readonly_fields(request, obj)[1:]]

    def get_readonly_fields(self, request: HttpRequest, obj: Room | None = None) -> list[str]:
        return ["key", "root", "member_count", "seq", "access_version"] if obj else []

    def has_change_permission(self, request: HttpRequest, obj: Room | None = None) -> bool:
        return super().has_change_permission(request, obj) and not (obj and _is_reserved(obj.key))

    def has_delete_permission(self, request: HttpRequest, obj: Room | None = None) -> bool:
        return False

    def save_model(self, request: HttpRequest, obj: Room, form: Any, change: bool) -> None:
        rooms.define_room(
            room=obj.key,
            visibility=obj.visibility,
            parent=obj.parent_id,
            viewers=obj.viewers,
            client_events=obj.client_events,
            audience=obj.audience,
        )

    @admin.action(description="Delete", permissions=["operate"])
    def remove(self, request: HttpRequest, queryset: QuerySet[Room]) -> None:
        chosen = self.selected(queryset)
        _refuse_reserved([room.key for room in chosen])
        warning = "These rooms and all under them will lose their members and their events."
        self.confirm(request, chosen, warning)
        for room in chosen:
            with suppress(NoSuchRoom):  # It went with its parent.
                rooms.delete_room(room=room.key)
        self.report(request, chosen, "Deleted")


@admin.register(RoomKind)
class RoomKindAdmin(LargeTableAdmin):
    form = RoomKindForm
    fields = ["key", "visibility", "viewers", "client_events"]
    list_display = ["__str__", "visibility", "viewers", "client_events"]
    search_fields = ["key"]
    ordering = ["key"]
    actions = ["remove"]

    def get_readonly_fields(self, request: HttpRequest, obj: RoomKind | None = None) -> list[str]:
        return ["key"] if obj else []

    def has_delete_permission(self, request: HttpRequest, obj: RoomKind | None = None) -> bool:
        return False

    def save_model(self, request: HttpRequest, obj: RoomKind, form: Any, change: bool) -> None:
        kinds.define_kind(
            kind=str(obj), visibility=obj.visibility, viewers=obj.viewers, client_events=obj.client_events
        )

    @admin.action(description="Delete", permissions=["operate"])
    def remove(self, request: HttpRequest, queryset: QuerySet[RoomKind]) -> None:
        chosen = self.selected(queryset)
        warning = "Their rooms will be closed, except those that have a definition of their own."
        self.confirm(request, chosen, warning)
        for kind in chosen:
            kinds.delete_kind(kind=str(kind))
        self.report(request, chosen, "Deleted")


@admin.register(Membership)
class MembershipAdmin(LargeTableAdmin):
    fields = ["room", "user"]
    list_display = ["id", "room_id", "user", "created_at"]
    search_fields = ["=room", "=user"]
    actions = ["remove"]

    def has_change_permission(self, request: HttpRequest, obj: Membership | None = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Membership | None = None) -> bool:
        return False

    def save_model(self, request: HttpRequest, obj: Membership, form: Any, change: bool) -> None:
        _refuse_reserved([obj.room_id])
        rooms.change_members(room=obj.room_id, add=[obj.user_id])
        obj.pk = Membership.objects.get(room=obj.room_id, user=obj.user_id).pk

    @admin.action(description="Remove from the room", permissions=["operate"])
    def remove(self, request: HttpRequest, queryset: QuerySet[Membership]) -> None:
        chosen = self.selected(queryset)
        _refuse_reserved([membership.room_id for membership in chosen])
        for membership in chosen:
            rooms.change_members(room=membership.room_id, remove=[membership.user_id])
        self.report(request, chosen, "Removed")


@admin.register(Event)
class EventAdmin(ReadOnlyAdmin):
    private = True
    list_display = ["id", "room_id", "seq", "name", "created_at"]
    search_fields = ["=room", "name"]


@admin.register(Presence)
class PresenceAdmin(ReadOnlyAdmin):
    list_display = ["user", "last_seen", "hidden"]
    search_fields = ["=user"]


@admin.register(Epoch)
class EpochAdmin(ReadOnlyAdmin):
    search_fields = ["value"]
