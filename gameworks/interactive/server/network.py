"""The socket that a server listens on, and the addresses by which others reach it."""

import ipaddress
import os
import socket
from contextlib import suppress

import psutil

from gameworks.files.errors import InputError

LOOPBACK = "127.0.0.1"
USUAL_PORT = 8640
HOME_NETWORKS = ("192.168.", "10.")
"""Likelier to be the room's network than the rest, which containers and VPNs often use."""


def listen(port: int | None, last_port: int, lan: bool) -> socket.socket:
    """With no port, or 0, it tries the last one first, so that the same links work again."""
    host = "0.0.0.0" if lan else LOOPBACK
    if not port:
        with suppress(OSError):
            return socket.create_server((host, last_port or (USUAL_PORT if port is None else 0)))
    try:
        return socket.create_server((host, port or 0))
    except OSError as error:
        raise InputError(
            f"Cannot listen on port {port}: {os.strerror(error.errno or 0)}. Give another, or "
            "--port 0 for any that is free."
        ) from None


def lan_addresses() -> list[str]:
    """This machine's addresses on its networks, the likeliest first."""
    running = {name for name, status in psutil.net_if_stats().items() if status.isup}
    found = [
        ipaddress.ip_address(each.address)
        for name, addresses in psutil.net_if_addrs().items()
        for each in addresses
        if name in running and each.family == socket.AF_INET
    ]
    usable = [str(each) for each in found if not (each.is_loopback or each.is_link_local)]
    if not usable:
        raise InputError(
            "This machine is on no network. Join the same Wi-Fi as the players, or leave --lan "
            "out and pass one device round with --one-device."
        )
    return sorted(usable, key=lambda each: [not each.startswith(start) for start in HOME_NETWORKS])
