from django.apps import AppConfig


class CommunityConfig(AppConfig):
    name = "community"

    def ready(self) -> None:
        from accounts import hooks
        from accounts.personal_data import privacy
        from community.privacy import erase, export
        from community.services import groups
        from notifications.hooks import acted

        hooks.block_changed.add(groups.on_block_changed)
        privacy.add_export("community", export)
        privacy.add_eraser(erase)
        acted.add(groups.on_acted)
