"""Says what the inbox's notifications read outside the app."""
