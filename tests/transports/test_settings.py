import pytest

from config.env import BadSettingError

pytestmark = pytest.mark.once


def test_mail_url_names_server_login_and_encryption(read):
    found = read(EMAIL_URL="smtp+tls://ada%40example.com:p%2Fw@mail.example.com")

    names = ("HOST", "PORT", "HOST_USER", "HOST_PASSWORD", "USE_TLS", "TIMEOUT")
    assert [found[f"EMAIL_{name}"] for name in names] == [
        "mail.example.com",
        587,
        "ada@example.com",
        "p/w",
        True,
        10,
    ]


@pytest.mark.parametrize(
    ("url", "port", "starttls", "tls"),
    [
        ("smtp://host", 25, False, False),
        ("smtp://host?tls=1", 587, True, False),
        ("smtp://host?SSL=yes&tls=no", 465, False, True),
        ("smtp://ada:secret@host", 25, True, False),
        ("smtp://ada:secret@host:2525?ssl=false", 2525, True, False),
        ("smtp://ada:secret@host?tls=false", 25, False, False),
        ("smtp://ada:secret@host?ssl=true", 465, False, True),
        ("smtps://host", 465, False, True),
        ("smtps://ada:secret@host:2465", 2465, False, True),
        ("smtps://host?ssl=true", 465, False, True),
    ],
)
def test_port_and_encryption_go_together(read, url, port, starttls, tls):
    found = read(EMAIL_URL=url)

    assert [found[f"EMAIL_{name}"] for name in ("PORT", "USE_TLS", "USE_SSL")] == [port, starttls, tls]


def test_mail_goes_to_a_folder_only_when_that_was_asked_for(read, settings):
    assert not read()["BELFRY_EMAIL_CONFIGURED"]
    found = read(EMAIL_URL="filemail://")
    assert found["BELFRY_EMAIL_CONFIGURED"]
    assert found["EMAIL_FILE_PATH"] == settings.BELFRY_DATA_DIR / "mail"
    assert read(EMAIL_URL="filemail:///var/mail")["EMAIL_FILE_PATH"] == "/var/mail"


@pytest.mark.parametrize(
    "url",
    [
        "smtp://ada:secret@host?tls=true&ssl=true",
        "smtp+tls://ada:secret@host?ssl=true",
        "smtp+ssl://ada:secret@host?EMAIL_USE_SSL=0",
        "smtps://ada:secret@host?tls=false&ssl=false",
        "smtps://ada:secret@host:587",
        "smtp://ada:secret@host?tls=required",
        "smtp://ada:secret@host?tls",
        "smtp://ada:secret@host?encryption=tls",
        "smtp://ada:secret@host/tls=true",
        "smtp://ada:secret@host#tls=true",
        "smtp+starttls://ada:secret@host",
    ],
)
def test_mail_url_that_cannot_be_honoured_is_refused_with_the_right_spelling(read, url):
    with pytest.raises(BadSettingError, match=r"EMAIL_URL .*smtp\+tls://.*smtp\+ssl://") as refusal:
        read(EMAIL_URL=url)

    assert "secret" not in str(refusal.value)


def test_domains_in_the_settings_keep_their_letters(read):
    found = read(EMAIL_URL="smtp://straße.example", BELFRY_EMAIL_FROM="Bell <bell@straße.example>")

    assert found["EMAIL_HOST"] == "xn--strae-oqa.example"
    assert found["DEFAULT_FROM_EMAIL"] == "Bell <bell@xn--strae-oqa.example>"


def test_staging_switch_stops_all_of_djangos_mail(read):
    assert "dummy" in read(EMAIL_URL="smtp://mail.example.com", BELFRY_OUTBOUND="off")["EMAIL_BACKEND"]


def test_sender_and_contact_follow_the_public_url(read):
    found = read(BELFRY_PUBLIC_URL="https://belfry.example.com/")

    assert found["BELFRY_PUBLIC_URL"] == "https://belfry.example.com"
    assert found["BELFRY_VAPID_SUBJECT"] == "mailto:belfry@belfry.example.com"


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("EMAIL_URL", "mail.example.com"),
        ("EMAIL_URL", "smtp://"),
        ("EMAIL_URL", "filemail://var/mail"),
        ("EMAIL_URL", "smtp://mail.example.com:port"),
        ("BELFRY_PUBLIC_URL", "belfry.example.com"),
        ("BELFRY_PUBLIC_URL", "https://example.com/belfry"),
        ("BELFRY_INBOX_URL", "/inbox"),
        ("BELFRY_EMAIL_FROM", "Belfry"),
        ("BELFRY_VAPID_SUBJECT", "ada@example.com"),
        ("BELFRY_WEBHOOK_PRIVATE_NETWORKS", "true"),
        ("BELFRY_APNS_KEY_FILE", "key.p8"),
    ],
)
def test_bad_value_names_its_variable(read, name, value):
    with pytest.raises(BadSettingError, match=name):
        read(**{name: value})
