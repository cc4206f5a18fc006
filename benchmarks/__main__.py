import argparse
import resource
import signal
import sys

from benchmarks import crowds, fan_out, lists, manual, small, storage

TIME_LIMIT = 3600
PARTS = {
    "1000": fan_out.thousand_sockets,
    "10000": fan_out.ten_thousand_sockets,
    "online-send": fan_out.thousand_online_users,
    "failover": crowds.server_death,
    "50000": crowds.five_processes,
    "large-send": storage.large_send,
    "many-sends": storage.many_sends,
    "import": storage.backfill,
    "chat": small.chat,
    "small": small.operations,
    "lists": lists.long_lists,
}

parser = argparse.ArgumentParser(
    prog="scripts/benchmark", description="Run it on an otherwise idle Linux machine."
)
parser.add_argument("parts", nargs="*", help=f"{', '.join(PARTS)}. Default: all.")
parser.add_argument("--write", action="store_true", help="put the figures in docs/performance.md")
options = parser.parse_args()
if unknown := set(options.parts) - set(PARTS):
    parser.error(f"There is no part {unknown.pop()}.")

_, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
signal.signal(signal.SIGALRM, lambda *_: sys.exit(f"Not finished in {TIME_LIMIT} s."))
signal.alarm(TIME_LIMIT)
figures = []
for name in options.parts or PARTS:
    for figure in PARTS[name]():
        figures.append(figure)
        verdict = figure.target and f"  [{figure.target}: {figure.verdict.strip('*')}]"
        print(f"{figure.work}: {figure.measured}{verdict}", flush=True)
    if options.write:
        manual.write(figures)
