"""Takes its limits as arguments, and reads a picture from standard input.

It writes a line with the length of the clean picture, then that picture, then its thumbnail if it has one.
"""

import resource
import sys

from chat.pictures import rewriting
from chat.pictures.formats import Limits, Refusal, Refused


def main() -> int:
    limits = Limits(*map(int, sys.argv[1:]))
    _lower(resource.RLIMIT_CORE, 0)
    _lower(resource.RLIMIT_CPU, limits.cpu_seconds)
    if sys.platform == "linux":  # macOS has no working limit on a process's memory.
        _lower(resource.RLIMIT_AS, limits.memory_bytes)
    try:
        content, thumbnail = rewriting.clean(sys.stdin.buffer.read(), limits)
    except Refused as refused:
        return refused.refusal
    except MemoryError:
        return Refusal.TOO_COSTLY
    sys.stdout.buffer.writelines([b"%d\n" % len(content), content, thumbnail])
    return 0


def _lower(kind: int, most: int) -> None:
    """A stricter limit that the operator has set stays."""
    most = min([most, *(limit for limit in resource.getrlimit(kind) if limit != resource.RLIM_INFINITY)])
    resource.setrlimit(kind, (most, most))


sys.exit(main())
