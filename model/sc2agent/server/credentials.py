"""What lets an actor in, and shows it that the server is the right one."""

import secrets
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Self

from sc2agent.errors import BadInputError

#: The files of a folder of credentials. An actor needs only the first two.
TOKEN, CERTIFICATE, KEY = "token", "tls.crt", "tls.key"


@dataclass(frozen=True)
class Credentials:
    """With a certificate the connection has TLS. Without one it must stay on the machine."""

    token: str = field(repr=False)
    certificate: bytes = b""
    key: bytes = field(default=b"", repr=False)

    @classmethod
    def new(cls, host: str) -> Self:
        """The certificate is its own authority, and actors trust no other."""
        from cryptography import x509  # Only a launcher needs it.
        from cryptography.hazmat.primitives import hashes, serialization
        from cryptography.hazmat.primitives.asymmetric import ec

        key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
        name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, host)])
        certificate = (
            x509.CertificateBuilder(name, name, key.public_key(), x509.random_serial_number())
            .not_valid_before(now - timedelta(days=1))  # A node's clock may be behind.
            .not_valid_after(now + timedelta(days=3650))  # The key goes with its fleet anyway.
            .add_extension(x509.SubjectAlternativeName([x509.DNSName(host)]), critical=False)
            .sign(key, hashes.SHA256())
        )
        pem, form = serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8
        private = key.private_bytes(pem, form, serialization.NoEncryption())
        return cls(secrets.token_urlsafe(32), certificate.public_bytes(pem), private)

    @classmethod
    def read(cls, folder: Path, *, with_key: bool) -> Self:
        token, certificate = _read(folder / TOKEN).decode().strip(), _read(folder / CERTIFICATE)
        return cls(token, certificate, _read(folder / KEY) if with_key else b"")

    def files(self) -> dict[str, str]:
        return {TOKEN: self.token, CERTIFICATE: self.certificate.decode(), KEY: self.key.decode()}

    @property
    def header(self) -> tuple[str, str]:
        """The metadata with which a call shows the token."""
        return "authorization", f"Bearer {self.token}"


def _read(path: Path) -> bytes:
    try:
        content = path.read_bytes()
    except OSError as error:
        raise BadInputError(f"Can't read {path}: {error.strerror}.") from None
    if not content.strip():
        raise BadInputError(f"{path} is empty.")
    return content
