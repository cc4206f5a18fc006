from django.apps import AppConfig


class CommunityConfig(AppConfig):
    name = "community"

    def ready(self) -> None:
        from accounts import hooks
        from accounts.personal_data import privacy
        from community.privacy import erase, export
        from community.selectors import group_names
        from community.services import groups
        from notifications.hooks import acted
        from notifications.pages.subjects import TITLE_SOURCES

        hooks.block_changed.add(groups.on_block_changed)
        privacy.add_export("community", export)
        privacy.add_eraser(erase)
        acted.add(groups.on_acted)
        TITLE_SOURCES.append(group_names)
