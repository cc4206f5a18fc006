"""A user's export, for tests that run in this process."""

import orjson

from accounts.personal_data.exporting import as_response


def export_of(user):
    return orjson.loads(b"".join(as_response(user)))
