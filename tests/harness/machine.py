"""Ports, folders and programs, taken so that several runs can share one machine."""

import secrets
import socket
import tempfile
from pathlib import Path

import pytest

from scripts import programs

from . import reaper

# Below the range that the kernel gives to outgoing connections, which could otherwise take the port of a
# server while it is down.
PORTS = range(12000, 32000)

_reservations = []


def free_port():
    """A loopback TCP port that no other run will pick while this one lives."""
    while True:
        address = ("127.0.0.1", secrets.choice(PORTS))
        # Holding the UDP port of the same number is the reservation.
        reservation = socket.socket(type=socket.SOCK_DGRAM)
        try:
            reservation.bind(address)
            with socket.socket() as probe:
                probe.bind(address)
        except OSError:
            reservation.close()
        else:
            _reservations.append(reservation)
            return address[1]


def scratch_folder(label):
    folder = Path(tempfile.mkdtemp(prefix=f"belfry-{label}-"))
    reaper.remove_at_exit(folder)
    return folder


def unique(label):
    return f"{label}_{secrets.token_hex(5)}"


def require_program(name):
    """Return the program's path, or skip the test and say how to install it."""
    __tracebackhide__ = True
    return programs.find(name) or pytest.skip(programs.advice(name))
