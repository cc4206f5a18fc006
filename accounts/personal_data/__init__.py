"""What Belfry holds about a user: its export, its erasure, and the log of who has read it."""
