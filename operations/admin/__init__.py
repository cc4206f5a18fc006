"""Admin pages that span several apps."""

from operations.admin import people, records

__all__ = ["people", "records"]
