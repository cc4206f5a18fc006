"""The adopter's own JWTs."""

import hashlib
import re
import time
from typing import Any

import jwt
from django.conf import settings
from django.core.exceptions import ValidationError

from accounts.auth.credentials import BadToken, Credential, Revoked, TokenExpired, user_for
from accounts.auth.jwks import key_set
from accounts.models import User
from accounts.personal_data.privacy import erased_among
from accounts.services import upsert_user
from core.errors import Conflict
from core.ids import clean_id
from core.text.jsontext import Json, is_storable

# These are OpenID Connect's names for the fields of a new user.
_PROFILE_CLAIMS = {
    "preferred_username": "username",
    "name": "display_name",
    "email": "email",
    "zoneinfo": "timezone",
    "locale": "locale",
}
# Many providers fill a name with what the person logs in by: an email address or a phone number.
_CONTACT = re.compile(r"\S@\S|^\W*(\d\W*){7,}$")
_LATEST_EXPIRY = 2**35  # This is in the year 3058. A time in milliseconds is far beyond it.


def is_outside(token: str) -> bool:
    """Returns whether another issuer made the token, which only decides who checks it.

    Nothing in it is believed yet.
    """
    if not settings.BELFRY_JWT_ISSUER:
        return False
    try:
        claims = jwt.decode(token, options={"verify_signature": False})
    except (jwt.PyJWTError, UnicodeError):
        return False
    return bool(claims.get("iss") == settings.BELFRY_JWT_ISSUER)


def authenticate(token: str) -> tuple[User, Credential]:
    claims = _verified(token)
    try:
        user_id = clean_id(claims.get(settings.BELFRY_JWT_USER_CLAIM))
    except ValueError as error:
        raise BadToken(f"The claim {settings.BELFRY_JWT_USER_CLAIM} must hold a user's id. {error}") from None
    user = User.objects.filter(id=user_id).first() or _first_sight(user_id, claims)
    _check_age(user, claims.get("iat"))
    # The signature is left out. It can be spelled in several ways, and a logout must end them all.
    login_id = hashlib.sha256(token.rpartition(".")[0].encode()).hexdigest()
    # The token borrows the user's present stamp, so a later revocation ends its sockets like any other.
    credential = Credential(
        user.id, login_id, user.stamp, expires_at=claims["exp"], session_id=_session_id(claims)
    )
    return user_for(credential), credential


def _session_id(claims: Json) -> str:
    for name in settings.BELFRY_JWT_SESSION_CLAIMS:
        if type(value := claims.get(name)) in (str, int) and value != "":
            return hashlib.sha256(f"session {value!a}".encode()).hexdigest()
    return ""


def _verified(token: str) -> Json:
    try:
        claims = _decode(token)
    except jwt.ExpiredSignatureError:
        raise TokenExpired from None
    except jwt.PyJWTError as error:
        raise BadToken(f"This token is not valid: {error}") from None
    except (TypeError, OverflowError):  # PyJWT raises these for a time that is not a number.
        raise BadToken from None
    for name in ("exp", "iat"):
        if type(value := claims.get(name, 0)) not in (int, float) or not value < _LATEST_EXPIRY:
            raise BadToken(f"The claim {name} must be a number of seconds since 1970.")
    if claims["exp"] <= time.time():  # The leeway is not for this: a socket ends at `exp` exactly.
        raise TokenExpired
    if "refresh" in (claims.get("token_type"), str(claims.get("typ")).lower()):
        raise BadToken("This is a refresh token. Send the access token.")
    _check_audience(claims)
    _check_logged_in(claims)
    return claims


def _check_audience(claims: Json) -> None:
    """Checks that the token is meant for Belfry.

    An `aud` always decides: a known client may also hold tokens that are meant for other services.
    """
    if audience := claims.get("aud"):
        named = audience if isinstance(audience, list) else [audience]
        if not (settings.BELFRY_JWT_AUDIENCE and settings.BELFRY_JWT_AUDIENCE in named):
            raise BadToken("This token's aud is not BELFRY_JWT_AUDIENCE.")
        return
    clients = [claims[name] for name in ("client_id", "azp") if name in claims]
    if not (clients and all(client in settings.BELFRY_JWT_CLIENTS for client in clients)):
        raise BadToken("This token has no aud, and no client_id or azp that is among BELFRY_JWT_CLIENTS.")


def _check_logged_in(claims: Json) -> None:
    """Refuses the tokens that providers sign for people who have not logged in, or not fully."""
    if claims.get("sts") == "pending":  # Clerk
        raise BadToken("This token's login is not finished.")
    firebase = claims.get("firebase")
    provider = firebase.get("sign_in_provider") if isinstance(firebase, dict) else None
    # Supabase uses the first claim, and Firebase the second.
    if claims.get("is_anonymous") is True or provider == "anonymous":
        raise BadToken("This token's user is anonymous.", code="anonymous_user")


def _decode(token: str) -> Json:
    for key in _keys_for(jwt.get_unverified_header(token)):
        try:
            return jwt.decode(
                token,
                key,
                algorithms=settings.BELFRY_JWT_ALGORITHMS,
                issuer=settings.BELFRY_JWT_ISSUER,
                leeway=settings.BELFRY_JWT_LEEWAY,
                options={
                    "require": ["exp"],
                    "verify_aud": False,  # _check_audience does
                    "verify_sub": False,  # This and the next may be integers.
                    "verify_jti": False,
                },
            )
        except jwt.InvalidSignatureError:
            continue
    raise BadToken("This token is not signed with a key that Belfry accepts.")


def _keys_for(header: Json) -> list[Any]:
    if header.get("alg") not in settings.BELFRY_JWT_ALGORITHMS:
        raise BadToken("This token's algorithm is not among BELFRY_JWT_ALGORITHMS.")
    if settings.BELFRY_JWT_JWKS_URL:
        return key_set(settings.BELFRY_JWT_JWKS_URL).find(header.get("kid"), header["alg"])
    return [secret for secret in (settings.BELFRY_JWT_SECRET, settings.BELFRY_JWT_PREVIOUS_SECRET) if secret]


def _check_age(user: User, issued_at: float | None) -> None:
    if user.revoked_at and issued_at is None:
        raise Revoked("This user's logins have been ended once, so their tokens need an iat claim.")
    if user.revoked_at and (issued_at or 0) < user.revoked_at.timestamp():
        raise Revoked
    # An id that was erased and made again does not inherit the earlier tokens.
    if (issued_at or 0) < int(user.created_at.timestamp()) and erased_among([user.id]):
        raise Revoked


def _first_sight(user_id: str, claims: Json) -> User:
    if erased_among([user_id]):
        raise Revoked
    if not settings.BELFRY_JWT_CREATE_USERS:
        raise BadToken("This token's user is unknown. Create them with PUT /users/{id}.", code="unknown_user")
    profile = _profile(claims)
    try:
        return upsert_user(user_id=user_id, fields=profile)[0]
    except Conflict:
        profile.pop("username", None)
        return upsert_user(user_id=user_id, fields=profile)[0]


def _profile(claims: Json) -> Json:
    """Returns a new user's fields.

    A claim that does not fit is left out: it is no reason to keep someone from their inbox.
    """
    profile = {}
    for claim, name in _PROFILE_CLAIMS.items():
        value = claims.get(claim)
        if isinstance(value, str) and is_storable(value):
            try:
                profile[name] = User._meta.get_field(name).clean(value.strip(), None)  # type: ignore[union-attr]
            except ValidationError:
                continue
    for name in ("username", "display_name"):  # Other users see these.
        if _CONTACT.search(profile.get(name, "")):
            del profile[name]
    if claims.get("email_verified") in (False, "false"):
        profile.pop("email", None)
    return profile
