import json

import pytest

from accounts.models import User
from realtime.models import Room

pytestmark = pytest.mark.once

NAME, EMAIL, PHONE = "Ada O'Neil", "ada@example.com", "+14155550123"


def cognito(user_id, enabled, **attributes):
    pairs = [{"Name": name, "Value": value} for name, value in {"sub": user_id, **attributes}.items()]
    return {"Username": user_id, "Attributes": pairs, "Enabled": enabled, "UserStatus": "CONFIRMED"}


# In each file, p|1 is Ada, and p|2 is disabled and has no name.
EXPORTS = {
    "auth0-csv": (
        "user_id,email,name,phone_number,blocked\n"
        f""""'p|1","'{EMAIL}","'{NAME}","'{PHONE}",\n"'p|2","'b@example.com","'b@example.com",,true\n"""
    ),
    "auth0-json": "\n".join(
        json.dumps(row)
        for row in [
            {
                "identities": [{"user_id": 1}],
                "user_id": "p|1",
                "email": EMAIL,
                "name": NAME,
                "phone_number": PHONE,
            },
            {"user_id": "p|2", "name": "b@example.com", "blocked": True},
        ]
    ),
    "clerk-json": [
        {
            "id": "p|1",
            "first_name": "Ada",
            "last_name": "O'Neil",
            "banned": False,
            "primary_email_address_id": "e2",
            "primary_phone_number_id": "n1",
            "email_addresses": [
                {"id": "e1", "email_address": "old@example.com"},
                {"id": "e2", "email_address": EMAIL},
            ],
            "phone_numbers": [{"id": "n1", "phone_number": PHONE}],
        },
        {"id": "p|2", "primary_email_address_id": None, "email_addresses": [], "banned": True},
    ],
    "cognito": {
        "Users": [cognito("p|1", True, name=NAME, email=EMAIL, phone_number=PHONE), cognito("p|2", False)]
    },
    "entra": (
        "userPrincipalName,displayName,surname,mail,givenName,objectId,accountEnabled,mobile\n"
        f"a@example.com,{NAME},O'Neil,{EMAIL},Ada,p|1,True,+1 415 555 0123\nb@example.com,,,,,p|2,False,\n"
    ),
    "firebase": {
        "users": [
            {
                "localId": "p|1",
                "email": EMAIL,
                "displayName": NAME,
                "phoneNumber": PHONE,
                "providerUserInfo": [],
            },
            {"localId": "p|2", "disabled": True},
        ]
    },
    "okta": [
        {
            "id": "p|1",
            "status": "LOCKED_OUT",
            "profile": {
                "login": EMAIL,
                "email": EMAIL,
                "firstName": "Ada",
                "lastName": "O'Neil",
                "mobilePhone": "+1-415-555-0123",
            },
        },
        {"id": "p|2", "status": "SUSPENDED", "profile": {"login": "b@example.com"}},
    ],
    "supabase": (
        "id,email,phone,raw_user_meta_data,banned_until,deleted_at\n"
        f'p|1,{EMAIL},14155550123,"{{""full_name"": ""{NAME}""}}",2020-01-01 00:00:00+00,\n'
        "p|2,,,{},2999-01-01 00:00:00+00,\n"
    ),
}


def stored():
    return list(User.objects.order_by("id").values_list("id", "display_name", "email", "phone", "is_active"))


@pytest.mark.parametrize("provider", EXPORTS)
def test_an_export_is_read_as_it_is(load, provider):
    export = EXPORTS[provider]
    result = load("users", json.dumps(export, indent=2) if isinstance(export, dict) else export)

    assert result.counts == {"imported": 2}, result
    ada, disabled = stored()
    assert ada == ("p|1", NAME, EMAIL, PHONE, True)
    assert (disabled[:2], disabled[-1]) == (("p|2", ""), False)


def test_clerks_table_gives_names_and_addresses_and_a_useless_phone_costs_no_user(load):
    header = "id,first_name,last_name,username,primary_email_address,primary_phone_number,password_digest"
    result = load("users", f"{header}\nuser_1,Ada,O'Neil,,{EMAIL},555,secret\n")

    assert stored() == [("user_1", NAME, EMAIL, None, True)]
    assert "phone: some users are imported without it" in result.err


def test_keycloaks_file_lifts_no_suspension_and_shows_no_address_as_a_name(load):
    row = {"id": "k1", "createdTimestamp": 1, "username": EMAIL, "email": EMAIL, "firstName": "Ada"}
    for enabled in (False, True):
        load("users", json.dumps({"realm": "shop", "users": [row | {"enabled": enabled}]}))
        assert list(User.objects.values_list("username", "display_name", "is_active")) == [
            ("k1", "Ada", False)
        ]


def test_a_status_around_the_list_is_no_user(load):
    assert load("users", '{"status": "ok", "users": [{"id": "1"}, {"id": "2"}]}').counts == {"imported": 2}


@pytest.mark.parametrize("gap", ["\t", "\n", "\r\n"])
def test_a_name_with_a_break_makes_no_room_and_no_user(load, gap):
    assert load("users", f'id,email\n1,\n"2{gap}3",\n').counts == {"imported": 1, "rejected": 1}
    assert "line break" in load("members", f'room,user\n"team:a{gap}b",1\n').err
    assert not Room.objects.filter(key__startswith="team:").exists()
