"""Sends that are made at local times, once or by a rule. docs/internals/schedules.md explains them."""
