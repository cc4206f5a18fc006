import argparse
import json
import resource
import signal
import sys

from benchmarks import fan_out, storage

TIME_LIMIT = 1800
PARTS = {
    "1000": fan_out.thousand_sockets,
    "10000": fan_out.ten_thousand_sockets,
    "large-send": storage.large_send,
    "many-sends": storage.many_sends,
    "chat": storage.chat,
}

parser = argparse.ArgumentParser(
    prog="scripts/benchmark", description="Run it on an otherwise idle Linux machine."
)
parser.add_argument("parts", nargs="*", help=f"{', '.join(PARTS)}. Default: all.")
chosen = parser.parse_args().parts or list(PARTS)
if unknown := set(chosen) - set(PARTS):
    parser.error(f"There is no part {unknown.pop()}.")

_, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
signal.signal(signal.SIGALRM, lambda *_: sys.exit(f"Not finished in {TIME_LIMIT} s."))
signal.alarm(TIME_LIMIT)
for name in chosen:
    print(name)
    for what, figure in PARTS[name]().items():
        rows = figure.items() if isinstance(figure, dict) and "Belfry" in figure else [("", figure)]
        for who, row in rows:
            print(f"  {what}{who and f', {who}'}: {json.dumps(row, ensure_ascii=False)}", flush=True)
