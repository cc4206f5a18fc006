from core.db.transactions import atomic
from notifications import events, services
from notifications.retention import partitions


def store_old(rows):
    """Stores `Imported` rows with any date, also those that the import command would reject."""
    partitions.ensure({row.created_at for row in rows})
    _insert(rows)


@atomic
def _insert(rows):
    events.lock({row.recipient for row in rows})
    services.insert_imported(rows)
