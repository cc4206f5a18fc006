from typing import Any

from django.contrib.auth.password_validation import validate_password
from rest_framework import serializers

from accounts.validators import validate_locale, validate_timezone
from core.api.fields import Flag, Id, List, Shape, Text
from core.jsontext import Json

MAX_BULK_USERS = 1000
# Hashing one takes a good part of a second, by design.
MAX_BULK_PASSWORDS = 20


class PersonSerializer(Shape):
    id = Id()
    username = Text()
    display_name = Text(allow_blank=True)


class ProfileSerializer(Shape):
    display_name = Text(max_length=150, required=False, allow_blank=True, allow_null=True)
    timezone = Text(required=False, validators=[validate_timezone])
    locale = Text(max_length=35, required=False, validators=[validate_locale])

    def validate_display_name(self, value: str | None) -> str:
        return value or ""


class UserSerializer(ProfileSerializer):
    id = Id(read_only=True)
    username = Text(max_length=150, required=False, help_text="Unique. For a new user it defaults to the id.")
    email = serializers.EmailField(max_length=254, required=False, allow_blank=True, allow_null=True)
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
