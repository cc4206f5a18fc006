"""Adds an index while the site is up."""

from django.db import migrations, models

from core.db.indexes import AddIndexOnline


class Migration(migrations.Migration):
    atomic = False
    dependencies = [("notifications", "0015_categories_and_revisions")]

    operations = [
        AddIndexOnline(
            model_name="content",
            index=models.Index(
                condition=models.Q(
                    (
                        "type__in",
                        (
                            "mention",
                            "reply",
                            "comment",
                            "like",
                            "follow",
                            "group_invite",
                            "group_join",
                            "group_post",
                        ),
                    )
                ),
                fields=["type"],
                name="content_of_community",
            ),
        ),
    ]
