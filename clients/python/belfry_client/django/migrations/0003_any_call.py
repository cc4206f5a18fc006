from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("belfry_client", "0002_end_session")]

    operations = [
        migrations.AlterField(model_name="outboxentry", name="call", field=models.CharField(max_length=100)),
    ]
