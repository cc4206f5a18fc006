import threading

# This is set on SIGTERM: /readyz fails, and new sockets are sent elsewhere.
stopping = threading.Event()
