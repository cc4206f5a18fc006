"""Kills every part under load, and checks that nothing was lost. See docs/guarantees.md."""
