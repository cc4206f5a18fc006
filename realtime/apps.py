from django.apps import AppConfig


class RealtimeConfig(AppConfig):
    name = "realtime"

    def ready(self) -> None:
        from accounts import hooks
        from accounts.personal_data import privacy
        from core.background import schedule
        from core.db.batches import one_by_one
        from realtime.events import replay
        from realtime.models import Presence
        from realtime.services import rooms, viewers

        hooks.access_changing.add(rooms.recheck_users)
        hooks.block_changed.add(lambda *pair: viewers.show_anew(pair))
        privacy.add_export("rooms", lambda user: one_by_one(user.memberships.values("room", "created_at")))
        privacy.add_export(
            "presence", lambda user: Presence.objects.filter(user=user).values("hidden", "last_seen").first()
        )
        privacy.add_eraser(rooms.erase_user)
        schedule.add_periodic_task("prune_events", replay.prune, every=600)
