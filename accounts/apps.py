from django.apps import AppConfig
from django.contrib.auth import signals


class AccountsConfig(AppConfig):
    name = "accounts"

    def ready(self) -> None:
        from accounts import logins
        from accounts.auth import login_list, revocation
        from accounts.personal_data import privacy
        from core.background import schedule

        signals.user_logged_in.connect(logins.on_logged_in)
        signals.user_logged_out.connect(logins.on_logged_out)
        signals.user_login_failed.connect(logins.on_login_failed)
        schedule.add_periodic_task("finish_erasures", privacy.finish_abandoned_erasures, every=60)
        schedule.add_periodic_task("forget_ended_logins", revocation.forget_ended_logins, every=24 * 3600)
        schedule.add_periodic_task("forget_logins", login_list.forget_expired, every=24 * 3600)
        schedule.add_periodic_task("forget_sessions", logins.forget_expired_sessions, every=24 * 3600)
