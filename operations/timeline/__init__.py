"""Answers "why didn't they get it?" from the engine's own decisions and the stored deliveries."""
