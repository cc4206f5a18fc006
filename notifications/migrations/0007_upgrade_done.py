from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("notifications", "0006_store_once")]

    operations = [migrations.RunSQL("DROP TABLE notifications_upgrade")]
