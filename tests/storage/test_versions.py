import io

import pytest
from django.core.files.storage import default_storage
from moto.core import DEFAULT_ACCOUNT_ID
from moto.s3.models import s3_backends

pytestmark = pytest.mark.once


@pytest.mark.parametrize("later", ["Enabled", "Suspended"])
def test_no_version_of_a_deleted_file_stays_in_the_bucket(bucket, store_at, later):
    store_at(bucket.url)
    service = s3_backends[DEFAULT_ACCOUNT_ID]["aws"]
    service.put_bucket_versioning(bucket.name, "Enabled")
    for name in ("chat/a", "chat/a", "chat/a-small"):
        default_storage.save(name, io.BytesIO(b"A note"))
    versions = default_storage.bucket.object_versions
    assert len(list(versions.all())) == 3
    service.put_bucket_versioning(bucket.name, later)

    default_storage.delete("chat/a")

    assert [version.key for version in versions.all()] == ["belfry/chat/a-small"]
