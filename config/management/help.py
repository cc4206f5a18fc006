"""The list of commands that `belfry --help` prints."""

import textwrap

from django.core.management import ManagementUtility, get_commands

_GROUPS = {
    "Run Belfry": ["serve", "worker", "migrate", "createsuperuser", "apikey", "pusher_app", "doctor"],
    "Try it": ["demo", "send_notification", "runserver"],
    "Import data": ["import_users", "import_members", "import_notifications", "import_messages"],
    "Back up and restore": ["backup", "restore", "repeat_erasures", "new_epoch", "move_to_postgresql"],
    "Maintain and repair": ["retention", "recount", "reindex", "forget_lost_files"],
}


class CommandLine(ManagementUtility):
    """This is Django's command line, with a help text that describes Belfry's commands before it names the
    others.
    """

    def main_help_text(self, commands_only: bool = False) -> str:
        if commands_only:
            return super().main_help_text(commands_only=True)
        described = [name for names in _GROUPS.values() for name in names]
        width = max(map(len, described))
        lines = [
            f"Usage: {self.prog_name} COMMAND [OPTIONS]",
            f"Run `{self.prog_name} COMMAND --help` to see the options of a command.",
        ]
        for heading, names in _GROUPS.items():
            lines += ["", f"{heading}:"]
            lines += [f"  {name:{width}}  {self._summary(name)}" for name in names]
        others = ", ".join(sorted(get_commands().keys() - described))
        lines += ["", "Commands of Django and other libraries:", textwrap.indent(textwrap.fill(others), "  ")]
        return "\n".join(lines)

    def _summary(self, name: str) -> str:
        """Returns the first sentence of the command's own help."""
        return str(self.fetch_command(name).help).partition(". ")[0].removesuffix(".")
