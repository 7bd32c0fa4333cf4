"""Generates a sandbox's certificate, signing key, tokens and kubeconfigs."""

import ipaddress
import json
import secrets
from datetime import UTC, datetime, timedelta
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import NameOID

from ansible_collections.watchbill.operator.plugins.module_utils.kube.client.kubeconfig import kubeconfig_for
from watchbill.sandbox.real_node.network import API_SERVICE_ADDRESS, CLUSTER_DOMAIN, NODE_ADDRESS

CONTEXT = "watchbill-sandbox"
# All are administrators. They differ so that the audit log can tell them apart.
USERS = {
    "kubeconfig": "sandbox-admin",
    "operator.kubeconfig": "sandbox-operator",
    "system.kubeconfig": "sandbox-system",
}
# All but the first of each are how pods on a real node reach the API server.
_ADDRESSES = ("127.0.0.1", NODE_ADDRESS, API_SERVICE_ADDRESS)
_SERVICE = "kubernetes.default.svc"
_HOST_NAMES = ("localhost", "kubernetes", "kubernetes.default", _SERVICE, f"{_SERVICE}.{CLUSTER_DOMAIN}")


def generate(directory: Path, server: str) -> None:
    authority_key, serving_key = _write_key(directory / "signing.key"), _write_key(directory / "serving.key")
    authority = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, "watchbill-sandbox")])
    issuer = authority_key.public_key()
    usage = x509.KeyUsage(False, False, False, False, False, True, True, False, False)
    root = (
        _certificate(authority, authority, issuer)
        .add_extension(x509.BasicConstraints(ca=True, path_length=0), critical=True)
        .add_extension(usage, critical=True)
        .add_extension(x509.SubjectKeyIdentifier.from_public_key(issuer), critical=False)
    )
    names = [*(x509.IPAddress(ipaddress.ip_address(each)) for each in _ADDRESSES), *map(x509.DNSName, _HOST_NAMES)]
    serving = (
        _certificate(
            x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, "localhost")]),
            authority,
            serving_key.public_key(),
        )
        .add_extension(x509.SubjectAlternativeName(names), critical=False)
        .add_extension(x509.AuthorityKeyIdentifier.from_issuer_public_key(issuer), critical=False)
    )
    for name, builder in (("ca.crt", root), ("serving.crt", serving)):
        signed = builder.sign(authority_key, hashes.SHA256())
        (directory / name).write_bytes(signed.public_bytes(serialization.Encoding.PEM))

    tokens = {user: secrets.token_urlsafe(32) for user in USERS.values()}
    (directory / "tokens.csv").write_text("".join(f"{t},{user},{user},system:masters\n" for user, t in tokens.items()))
    cluster = {"server": server, "certificate-authority": str(directory / "ca.crt")}
    for name, user in USERS.items():
        (directory / name).touch(0o600)
        (directory / name).write_text(json.dumps(kubeconfig_for(CONTEXT, cluster, {"token": tokens[user]}), indent=2))


def _write_key(path: Path) -> ec.EllipticCurvePrivateKey:
    key = ec.generate_private_key(ec.SECP256R1())
    encoding, form = serialization.Encoding.PEM, serialization.PrivateFormat.TraditionalOpenSSL
    path.write_bytes(key.private_bytes(encoding, form, serialization.NoEncryption()))
    return key


def _certificate(subject: x509.Name, issuer: x509.Name, key: ec.EllipticCurvePublicKey) -> x509.CertificateBuilder:
    now = datetime.now(UTC)
    validity = now - timedelta(hours=1), now + timedelta(days=365)
    return x509.CertificateBuilder(issuer, subject, key, x509.random_serial_number(), *validity)
