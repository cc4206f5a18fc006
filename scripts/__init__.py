"""What the commands in this folder share. This file must stay readable to any Python 3."""

import sys

if sys.version_info < (3, 11):  # noqa: UP036
    sys.exit(
        "Belfry needs Python 3.11 or newer, and this is Python "
        + sys.version.split()[0]
        + ". Put a newer python3 first on PATH, or name it: python3.12 "
        + sys.argv[0]
    )
