"""Push, email and webhooks."""
