"""The inbox on a socket."""
