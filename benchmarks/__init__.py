"""Belfry beside its peers, in one run. See docs/internals/performance.md."""
