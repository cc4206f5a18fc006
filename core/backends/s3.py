"""The storage for BELFRY_STORAGE_URL's bucket. Importing this needs the extra `s3`."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from boto3.exceptions import Boto3Error
from boto3.s3.transfer import TransferConfig
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError
from django.conf import settings
from storages.backends import s3
from storages.utils import clean_name

from core.errors import Unavailable

logger = logging.getLogger(__name__)

_MAX_BYTES_IN_MEMORY = 1024 * 1024  # This is for one download. The rest goes to a temporary file.


class StorageError(Unavailable, OSError):
    """A request gets 503, and a command handles it as it does a disk that fails."""

    code = "storage_unavailable"
    message = "The file storage does not work. Try again shortly."


@contextmanager
def _plain_errors() -> Iterator[None]:
    try:
        yield
    except (Boto3Error, BotoCoreError, ClientError) as error:
        logger.warning("The storage at BELFRY_STORAGE_URL failed: %s", error)
        raise StorageError(retry_after=5) from error


class S3Storage(s3.S3Storage):
    def __init__(self, *, addressing_style: str = "auto", **options: Any) -> None:
        client = Config(
            s3={"addressing_style": addressing_style},
            connect_timeout=settings.BELFRY_STORAGE_TIMEOUT,
            read_timeout=settings.BELFRY_STORAGE_TIMEOUT,
            retries={"mode": "standard", "total_max_attempts": 2},
            # Several services that speak S3, Google's among them, refuse the checksums that boto3 would add.
            request_checksum_calculation="when_required",
            response_checksum_validation="when_required",
        )
        super().__init__(
            client_config=client,
            transfer_config=TransferConfig(use_threads=False, num_download_attempts=1),
            max_memory_size=_MAX_BYTES_IN_MEMORY,
            # Otherwise an uploader would choose the type, and a .gz name would set Content-Encoding, for
            # which some services decompress the file.
            object_parameters={"ContentType": "application/octet-stream"},
            **options,
        )

    @_plain_errors()
    def _open(self, name: str, mode: str = "rb") -> Any:
        opened = super()._open(name, mode)
        return opened.open()  # This downloads it, so that a failure comes before an answer has begun.

    @_plain_errors()
    def _save(self, name: str, content: Any) -> Any:
        return super()._save(name, content)

    @_plain_errors()
    def delete(self, name: str) -> None:
        """Deletes a file.

        A bucket with versions only hides the file behind a marker, so each version is deleted too.
        """
        client = self.connection.meta.client
        bucket, key = self.bucket_name, self._normalize_name(clean_name(name))
        deleted = client.delete_object(Bucket=bucket, Key=key)
        if not (deleted.get("DeleteMarker") or deleted.get("VersionId")):
            return
        pages = list(client.get_paginator("list_object_versions").paginate(Bucket=bucket, Prefix=key))
        for kind in ("Versions", "DeleteMarkers"):  # In the other order, a failure would bring the file back.
            for page in pages:
                for version in page.get(kind, []):
                    if version["Key"] == key:
                        client.delete_object(Bucket=bucket, Key=key, VersionId=version["VersionId"])

    @_plain_errors()
    def exists(self, name: str) -> Any:
        return super().exists(name)

    @_plain_errors()
    def size(self, name: str) -> Any:
        return super().size(name)

    @_plain_errors()
    def listdir(self, name: str) -> Any:
        return super().listdir(name)
