import argparse
import resource
import signal
import sys
import time
import traceback
from functools import partial

from benchmarks import (
    calls,
    crowds,
    fairness,
    fan_out,
    growth,
    large_send,
    lists,
    live_pages,
    mailing,
    manual,
    needs,
    outbound,
    pusher_apps,
    reconnect,
    schedules,
    small,
    storage,
    streams,
    sweep,
    upgrade,
    webhooks,
)
from benchmarks.sizes import Size

TIME_LIMIT = 7200
PARTS = {
    "calls": calls.calls_a_second,
    "online-send": fan_out.thousand_online_users,
    "preferences-send": fan_out.thousand_with_preferences,
    "single": small.one_notification,
    "single-release": small.one_notification_beside_the_release,
    "growth": growth.for_each_recipient,
    "large-send": large_send.hundred_thousand_users,
    "rich-send": large_send.with_every_rule,
    "schedule-zones": schedules.occurrence_in_thirty_zones,
    "schedules-idle": schedules.waiting_schedules,
    "reconnect": reconnect.ten_missed_events,
    "neighbours": fairness.noisy_neighbours,
    "large-changes": fairness.large_changes,
    "webhooks": webhooks.action_behind_a_backlog,
    "mailing": mailing.large_mailing,
    "outbound": outbound.urgent_alerts,
    "1000": fan_out.thousand_sockets,
    "10000": fan_out.ten_thousand_sockets,
    "guests": live_pages.ten_thousand_guests,
    "client-events": live_pages.client_events,
    "viewers": live_pages.crowd_of_viewers,
    "pusher-10000": pusher_apps.ten_thousand_subscribers,
    "pusher-triggers": pusher_apps.triggers_a_second,
    "pusher-presence": pusher_apps.crowd_of_members,
    "many-sends": storage.many_sends,
    "import": storage.backfill,
    "upgrade": upgrade.million_notifications,
    "chat": small.chat,
    "streams": streams.two_hundred_streams,
    "small": small.operations,
    "lists": lists.long_lists,
    "sweep": sweep.everything,
    "failover": crowds.server_death,
    "50000": crowds.five_processes,
}
ROWS = {f"calls:{name}": partial(calls.calls_a_second, rows=[row]) for name, row in calls.ROWS.items()}

parser = argparse.ArgumentParser(
    prog="scripts/benchmark", description="Run it on an otherwise idle Linux machine."
)
parser.add_argument("parts", nargs="*", help=f"{', '.join(PARTS)}. Default: all. One row: {', '.join(ROWS)}.")
parser.add_argument("--install", action="store_true", help="first install missing programs, with apt")
purpose = parser.add_mutually_exclusive_group()
purpose.add_argument("--write", action="store_true", help="put the figures in docs/internals/performance.md")
purpose.add_argument("--tiny", action="store_true", help="only check that each part works, at a tiny size")
options = parser.parse_args()
if unknown := set(options.parts) - {*PARTS, *ROWS}:
    parser.error(f"There is no part {unknown.pop()}.")
if options.install:
    needs.install_programs()

_, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
signal.signal(signal.SIGALRM, lambda *_: sys.exit(f"Not finished in {TIME_LIMIT} s."))
signal.alarm(TIME_LIMIT)
figures, broken = [], []
for name in options.parts or PARTS:
    began = time.monotonic()
    try:
        for figure in (PARTS | ROWS)[name](Size(is_tiny=options.tiny)):
            figures.append(figure)
            verdict = figure.target and f"  [{figure.target}: {figure.verdict.strip('*')}]"
            print(figure.work if options.tiny else f"{figure.work}: {figure.measured}{verdict}", flush=True)
    except Exception:  # the other parts are still worth having
        traceback.print_exc()
        broken.append(name)
    print(
        f"--- {name} {'broke after' if name in broken else 'took'} {time.monotonic() - began:.0f} s",
        flush=True,
    )
    if options.write:
        manual.write(figures)
if broken:
    sys.exit(f"Broken: {', '.join(broken)}.")
