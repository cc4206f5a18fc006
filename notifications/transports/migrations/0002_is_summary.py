"""The new name also keeps a worker of the version before from claiming alerts.

It could not read their notifications after the next migration, and would record them as failed.
"""

from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("transports", "0001_initial")]

    operations = [migrations.RenameField("alert", "summary", "is_summary")]
