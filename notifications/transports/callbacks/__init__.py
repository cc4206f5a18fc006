"""Takes what providers report later. Each callback is verified, and may come twice or late."""
