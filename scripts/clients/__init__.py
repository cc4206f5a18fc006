"""Writes the clients' typed methods from docs/openapi.yaml and clients/python/methods.toml."""
