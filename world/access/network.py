"""This machine's addresses on local networks, read from its interfaces."""

import socket
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

import psutil

Address = IPv4Address | IPv6Address

EVERY_INTERFACE = ("0.0.0.0", "::")
LOCAL_NETWORKS = [
    ip_network(network)
    for network in (
        "192.168.0.0/16",
        "10.0.0.0/8",
        "172.16.0.0/12",
        "169.254.0.0/16",
        "127.0.0.0/8",
        "fc00::/7",
        "::1/128",
    )
]
# Containers, virtual machines and VPNs have private addresses too, which no phone reaches.
VIRTUAL = (
    "docker",
    "br-",
    "veth",
    "virbr",
    "vmnet",
    "vmware",
    "vbox",
    "virtualbox",
    "tun",
    "utun",
    "tap",
    "wg",
)


def parse(text: str) -> Address | None:
    try:
        address = ip_address(text.strip().strip("[]").partition("%")[0])
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address


def is_local(address: Address) -> bool:
    return any(address in network for network in LOCAL_NETWORKS)


def lan_addresses() -> list[Address]:
    """The likeliest to be reached by a phone comes first."""
    down = {name for name, state in psutil.net_if_stats().items() if not state.isup}
    ranks: dict[Address, tuple[bool, bool, int]] = {}
    for name, entries in psutil.net_if_addrs().items():
        for entry in entries:
            address = parse(entry.address) if entry.family in (socket.AF_INET, socket.AF_INET6) else None
            if name not in down and address and is_local(address) and not address.is_loopback:
                ranks[address] = (name.lower().startswith(VIRTUAL), address.is_link_local, address.version)
    return sorted(ranks, key=ranks.__getitem__)


def reachable_host(listening_on: str) -> str:
    """The host part of a URL for a server that listens there."""
    host = listening_on
    if host in EVERY_INTERFACE:
        usable = (address for address in lan_addresses() if address.version == 4 or listening_on == "::")
        host = str(next(usable, "127.0.0.1"))
    return f"[{host}]" if ":" in host else host
