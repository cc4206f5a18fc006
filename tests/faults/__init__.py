"""Kills every part under load, and checks that nothing was lost. See docs/start/guarantees.md."""
