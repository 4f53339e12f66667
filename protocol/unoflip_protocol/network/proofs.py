"""A laptop's proof that a certificate is its own. cryptography is slow to import."""

from cryptography import x509
from cryptography.exceptions import InvalidSignature, UnsupportedAlgorithm
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

_METHOD = ec.ECDSA(hashes.SHA256())


def _statement(game: str, host: str, member: int) -> bytes:
    return f"unoflip successor {game} {host} {member}".encode()


def prove(pem: bytes, game: str, host: str, member: int) -> tuple[bytes, bytes]:
    """Return the certificate in a PEM file, and its signature for this member at this host.

    Raises ValueError if the file holds no key that can sign.
    """
    key = serialization.load_pem_private_key(pem, None)
    if not isinstance(key, ec.EllipticCurvePrivateKey):
        raise ValueError("it is not a key that unoflip made")
    certificate = x509.load_pem_x509_certificate(pem).public_bytes(serialization.Encoding.DER)
    return certificate, key.sign(_statement(game, host, member), _METHOD)


def is_proof(certificate: bytes, signature: bytes, game: str, host: str, member: int) -> bool:
    """Whether `prove` made this signature, with this certificate, for this member at this host."""
    try:
        key = x509.load_der_x509_certificate(certificate).public_key()
        if not isinstance(key, ec.EllipticCurvePublicKey):
            return False
        key.verify(signature, _statement(game, host, member), _METHOD)
    except (ValueError, InvalidSignature, UnsupportedAlgorithm, x509.InvalidVersion):
        return False
    return True
