"""Reaching the studio from a tablet. Browsers give tilt sensors only to HTTPS pages."""

import datetime
import ipaddress
import socket
from contextlib import suppress
from pathlib import Path

import psutil

from bclone.traces.errors import InputError, optional_module
from bclone.traces.files import write_whole

_LIFETIME = datetime.timedelta(days=365)


def local_address(asked: str | None) -> str:
    """One address on a private network; never all interfaces, and never a guess between several."""
    if asked:
        with suppress(ValueError):
            if (address := ipaddress.IPv4Address(asked)).is_private and not address.is_unspecified:
                return asked
        raise InputError(f"'{asked}' is not an address on a private network, such as 192.168.1.20.")
    up = {name for name, state in psutil.net_if_stats().items() if state.isup}
    entries = [entry for name, entries in psutil.net_if_addrs().items() if name in up for entry in entries]
    own = [ipaddress.IPv4Address(entry.address) for entry in entries if entry.family == socket.AF_INET]
    found = [str(each) for each in own if each.is_private and not (each.is_loopback or each.is_link_local)]
    if len(found) > 1:
        raise InputError(
            f"this computer has several addresses: {', '.join(found)}. Choose the tablet's with --address."
        )
    if not found:
        raise InputError("this computer is on no private network. Join the one that the tablet is on.")
    return found[0]


def certificate(folder: Path, address: str) -> Path:
    """A self-signed certificate with its key. It is kept, so that the tablet's browser asks about it only once."""
    optional_module("cryptography", "tablet")
    from cryptography import x509
    from cryptography.hazmat.primitives import hashes, serialization
    from cryptography.hazmat.primitives.asymmetric import ec
    from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

    file = folder / f"{address}.pem"
    now = datetime.datetime.now(datetime.UTC)
    with suppress(OSError, ValueError):
        if x509.load_pem_x509_certificate(file.read_bytes()).not_valid_after_utc > now + datetime.timedelta(days=1):
            return file
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, "bclone studio")])
    signed = (
        x509.CertificateBuilder(name, name, key.public_key(), x509.random_serial_number())
        .not_valid_before(now - datetime.timedelta(days=1))
        .not_valid_after(now + _LIFETIME)
        .add_extension(x509.SubjectAlternativeName([x509.IPAddress(ipaddress.IPv4Address(address))]), critical=False)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    folder.mkdir(mode=0o700, exist_ok=True)
    write_whole(file, signed.public_bytes(pem) + secret)
    return file
