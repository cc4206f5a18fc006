"""Pusher's protocol, on Belfry's own hub, event log, leases, limits, group commit and webhook queue.

The package is not called `pusher`, because Pusher's Python library is.
"""
