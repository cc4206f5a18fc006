from typing import Any

from django.db import models

from core.text.folding import folded

# Folding can make a text much longer. This many characters always fit a row of a PostgreSQL index.
_LONGEST = 600


class FoldedField(models.TextField):
    """This field holds the form in which another field is searched.

    `save` and `bulk_create` fill it in, but not `update`.
    """

    def __init__(self, *, source: str, **options: Any) -> None:
        self.source = source
        super().__init__(**options)

    def deconstruct(self) -> Any:
        name, path, args, options = super().deconstruct()
        return name, path, args, {**options, "source": self.source}

    def pre_save(self, model_instance: models.Model, add: bool) -> str:
        value = folded(getattr(model_instance, self.source))[:_LONGEST]
        setattr(model_instance, self.attname, value)
        return value
