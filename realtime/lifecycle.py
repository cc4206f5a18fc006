import threading

# Set on SIGTERM: /readyz fails, and new sockets are sent elsewhere.
stopping = threading.Event()
