"""The host's certificate, which it makes and keeps by itself."""

import datetime
import ssl
from pathlib import Path

from filelock import FileLock

from unoflip_net.errors import UnoflipError
from unoflip_net.storage.textfiles import write_text
from unoflip_protocol.messages.succession import fingerprint_of

CERTIFICATE_FILE = "host.pem"  # in the data folder


def server_context(path: Path) -> tuple[ssl.SSLContext, str]:
    """A TLS context and its fingerprint, from the certificate at `path`. A missing one is made."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.minimum_version = ssl.TLSVersion.TLSv1_3
    context.num_tickets = 0  # no client resumes a session
    try:
        if not path.exists():
            with FileLock(path.with_suffix(".lock")):  # two hosts may start at once
                if not path.exists():
                    write_text(path, _new_certificate(), private=True)
        context.load_cert_chain(path)
        pem = path.read_text(encoding="ascii", errors="ignore")
        start = pem.index(ssl.PEM_HEADER)
        end = pem.index(ssl.PEM_FOOTER) + len(ssl.PEM_FOOTER)
        return context, fingerprint_of(ssl.PEM_cert_to_DER_cert(pem[start:end]))
    except (OSError, ValueError) as error:
        raise UnoflipError(
            f"Can't use the certificate {path}.",
            advice="Restore it, or delete it to get a new one,"
            " which the players of saved games won't accept.",
        ) from error


def _new_certificate() -> str:
    """A self-signed certificate and its private key, as the text of a PEM file."""
    # cryptography is slow to import, and a laptop needs it here only once.
    from cryptography import x509
    from cryptography.hazmat.primitives import hashes, serialization
    from cryptography.hazmat.primitives.asymmetric import ec

    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "unoflip")])
    certificate = (
        x509.CertificateBuilder()
        .subject_name(name)
        .issuer_name(name)
        .public_key(key.public_key())
        .serial_number(x509.random_serial_number())
        .not_valid_before(datetime.datetime(2020, 1, 1))
        .not_valid_after(datetime.datetime(9999, 12, 31))
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    return (certificate.public_bytes(pem) + secret).decode("ascii")
