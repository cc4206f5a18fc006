"""Makes the calls of alerts, badges and webhooks, on threads that wait for their providers."""
