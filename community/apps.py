from django.apps import AppConfig


class CommunityConfig(AppConfig):
    name = "community"

    def ready(self) -> None:
        from accounts import privacy
        from community.privacy import erase, export

        privacy.add_export("community", export)
        privacy.add_eraser(erase)
