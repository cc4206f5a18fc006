"""Clients for what Belfry keeps outside its database: Redis, a bucket and the local disk."""
