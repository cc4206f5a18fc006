"""Serves the calls that `accounts.api.frequent` declares, many at a time, in front of Django's middleware.

It serves only the usual case. Any other request, and any that is refused for its login or its input, is
handed on to Django and DRF before anything has been changed. So those rules exist only there.
"""
