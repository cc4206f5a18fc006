from core.tasks import INBOX_QUEUE, app
from realtime import rooms

PROBE_ROOM = "admin:doctor"


@app.task(queue=INBOX_QUEUE)
def answer_probe() -> None:
    rooms.publish_event(room=PROBE_ROOM, event="probe", data={})
