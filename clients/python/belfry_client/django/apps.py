from django.apps import AppConfig
from django.contrib.auth.signals import user_logged_in, user_logged_out
from django.core import checks

from belfry_client.django import configuration


class BelfryConfig(AppConfig):
    name = "belfry_client.django"
    label = "belfry_client"
    verbose_name = "Belfry"
    default_auto_field = "django.db.models.BigAutoField"

    def ready(self) -> None:
        from belfry_client.django import sessions

        checks.register(configuration.check)
        user_logged_in.connect(sessions.on_logged_in)
        user_logged_out.connect(sessions.on_logged_out)
