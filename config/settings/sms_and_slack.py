"""SMS and Slack."""

from config.addresses import api_origin
from config.env import BadSettingError, Reader

env = Reader(__name__)

_API = "an https:// address without a path"
_MOST_IN_AN_SMS = 1600


BELFRY_TWILIO_ACCOUNT = env.matching(
    "BELFRY_TWILIO_ACCOUNT",
    "Twilio's account SID. It turns SMS on, and needs the extra `sms`.",
    "AC[0-9a-fA-F]{32}",
    "an account SID, which begins with AC",
)
BELFRY_TWILIO_KEY = env.matching(
    "BELFRY_TWILIO_KEY",
    "The SID of an API key to log in with. Unset: the account's own login is used.",
    "SK[0-9a-fA-F]{32}",
    "the SID of an API key, which begins with SK",
)
BELFRY_TWILIO_SECRET = env.text(
    "BELFRY_TWILIO_SECRET", "", "The secret of `BELFRY_TWILIO_KEY`, or the account's auth token."
)
BELFRY_TWILIO_AUTH_TOKEN = env.text(
    "BELFRY_TWILIO_AUTH_TOKEN",
    "",
    "The account's auth token, which verifies Twilio's callbacks. Needed only with `BELFRY_TWILIO_KEY`.",
) or ("" if BELFRY_TWILIO_KEY else BELFRY_TWILIO_SECRET)
BELFRY_TWILIO_FROM = env.matching(
    "BELFRY_TWILIO_FROM",
    "The sender: a number such as `+15551234567`, a sender name, or the SID of a Messaging Service.",
    r"\+[1-9]\d{1,14}|MG[0-9a-fA-F]{32}|[\w &+.-]{1,11}",
    "a number like +15551234567, a name of up to 11 letters, or a SID that begins with MG",
)
BELFRY_TWILIO_API = env.parsed(
    "BELFRY_TWILIO_API", "https://api.twilio.com", "Twilio's address, for another region.", api_origin, _API
)
BELFRY_SMS_PER_DAY = env.integer("BELFRY_SMS_PER_DAY", 10, "Most SMS to one user in any 24 hours.")
BELFRY_SMS_LENGTH = env.integer(
    "BELFRY_SMS_LENGTH",
    306,
    "Most characters of an SMS, up to 1,600. The default is two billed segments of plain Latin text.",
    minimum=70,
)
BELFRY_SLACK_TOKEN = env.matching(
    "BELFRY_SLACK_TOKEN",
    "A Slack app's bot token, with the scope `chat:write`. It turns Slack on, and needs the extra `slack`.",
    r"xox[\w.-]+",
    "a token, which begins with xoxb-",
)
BELFRY_SLACK_API = env.parsed(
    "BELFRY_SLACK_API", "https://slack.com", "Slack's address, for GovSlack.", api_origin, _API
)

_twilio = (BELFRY_TWILIO_ACCOUNT, BELFRY_TWILIO_SECRET, BELFRY_TWILIO_FROM)
if any((*_twilio, BELFRY_TWILIO_KEY)) and not all(_twilio):
    raise BadSettingError(
        "BELFRY_TWILIO_ACCOUNT,", "BELFRY_TWILIO_SECRET and BELFRY_TWILIO_FROM go together."
    )
if BELFRY_SMS_LENGTH > _MOST_IN_AN_SMS:
    raise BadSettingError("BELFRY_SMS_LENGTH", f"must be at most {_MOST_IN_AN_SMS}.")
