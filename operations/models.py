from django.db import models


class ImportedRow(models.Model):
    """That a row was imported. It outlasts what the row became, so what is deleted later stays deleted."""

    digest = models.UUIDField(
        primary_key=True, help_text="Of the row's id, or of its content if it has none."
    )

    def __str__(self) -> str:
        return str(self.digest)
