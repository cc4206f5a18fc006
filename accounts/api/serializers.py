from typing import Any

from django.contrib.auth.password_validation import validate_password
from rest_framework import serializers

from accounts.validators import validate_avatar, validate_locale, validate_phone, validate_timezone
from core.api.fields import Data, Flag, Id, List, Shape, Text
from core.text import link_schemes
from core.text.jsontext import Json, dumps

MAX_BULK_USERS = 1000
MAX_USER_DATA_BYTES = 4096
# Hashing a password takes a good part of a second, by design.
MAX_BULK_PASSWORDS = 20


class PersonSerializer(Shape):
    id = Id()
    username = Text()
    display_name = Text(allow_blank=True)
    avatar_url = Text(allow_null=True)
    blocked = Flag(required=False, help_text="Only in chats, on someone whom the reader blocks.")


class BlockedSerializer(Shape):
    id = Id()
    username = Text(required=False, help_text="This and the rest are left out for someone you do not know.")
    display_name = Text(required=False, allow_blank=True)
    avatar_url = Text(required=False, allow_null=True)


class ProfileSerializer(Shape):
    display_name = Text(max_length=150, required=False, allow_blank=True, allow_null=True)
    timezone = Text(required=False, validators=[validate_timezone])
    locale = Text(max_length=35, required=False, validators=[validate_locale])

    def validate_display_name(self, value: str | None) -> str:
        return value or ""


class MeSerializer(ProfileSerializer):
    id = Id(read_only=True)
    username = Text(max_length=150, required=False, help_text="Unique. For a new user it defaults to the id.")
    email = serializers.EmailField(max_length=254, required=False, allow_blank=True, allow_null=True)
    avatar_url = Text(
        max_length=link_schemes.MAX_LENGTH,
        required=False,
        allow_blank=True,
        allow_null=True,
        validators=[validate_avatar],
    )
    phone = Text(
        required=False,
        allow_blank=True,
        allow_null=True,
        validators=[validate_phone],
        help_text="In E.164, such as +14155550123.",
    )
    is_active = Flag(required=False)
    password = Text(
        max_length=1024,
        required=False,
        write_only=True,
        allow_null=True,
        trim_whitespace=False,
        validators=[validate_password],
        help_text="Only for users who log in to Belfry's own site. Setting it ends their logins.",
    )
    created_at = serializers.DateTimeField(read_only=True)

    def validate_email(self, value: str | None) -> str:
        return value or ""

    def validate_avatar_url(self, value: str | None) -> str | None:
        return value or None

    def validate_phone(self, value: str | None) -> str | None:
        return value or None


class UserSerializer(MeSerializer):
    data = Data(  # type: ignore[assignment]
        required=False,
        allow_null=True,
        help_text="Up to 4 KB, for templates and the backend. Its user never sees it.",
    )

    def validate_data(self, value: Json | None) -> Json:
        if len(dumps(value)) > MAX_USER_DATA_BYTES:
            raise serializers.ValidationError(f"At most {MAX_USER_DATA_BYTES} bytes, as JSON.")
        return value or {}


class BulkUserSerializer(UserSerializer):
    id = Id()


class BulkUsersSerializer(Shape):
    users = List(child=BulkUserSerializer(), max_length=MAX_BULK_USERS)

    def validate_users(self, users: list[Json]) -> list[Json]:
        if sum(1 for user in users if user.get("password")) > MAX_BULK_PASSWORDS:
            raise serializers.ValidationError(
                f"At most {MAX_BULK_PASSWORDS} users with a password in one call."
            )
        return users


class BulkResultSerializer(Shape):
    created = serializers.IntegerField()
    updated = serializers.IntegerField()


class LoginSerializer(Shape):
    username = Text(max_length=254, required=False)
    email = Text(max_length=254, required=False)
    password = Text(max_length=1024, trim_whitespace=False)

    def validate(self, attrs: Any) -> Any:
        if "username" not in attrs and "email" not in attrs:
            raise serializers.ValidationError({"username": "Give a username or an email."})
        return attrs


class RefreshSerializer(Shape):
    refresh = Text()


class TokensSerializer(Shape):
    access = Text()
    refresh = Text()


class LogoutSerializer(Shape):
    everywhere = Flag(default=False, help_text="Ends all of the user's logins, not only this one.")
