from core.background.tasks import app
from realtime.services import rooms

PROBE_ROOM = "admin:doctor"


@app.task
def answer_probe() -> None:
    rooms.publish_event(room=PROBE_ROOM, event="probe", data={})
