import base64
import socket
import ssl
import threading
from contextlib import suppress
from datetime import UTC, datetime, timedelta

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from urllib3.util import ssl_

from ansible_collections.watchbill.operator.plugins.module_utils.kube.client.cluster import Cluster
from ansible_collections.watchbill.operator.plugins.module_utils.kube.client.kubeconfig import kubeconfig_for
from ansible_collections.watchbill.operator.plugins.module_utils.kube.errors import ApiError

PEM = serialization.Encoding.PEM


def issue(name, extension, issuer=None):
    """A certificate with no key identifiers, as older clusters have, and its key."""
    key, subject = ec.generate_private_key(ec.SECP256R1()), x509.Name.from_rfc4514_string(f"CN={name}")
    signer, signing_key = (issuer[0].subject, issuer[1]) if issuer else (subject, key)
    day = timedelta(days=1)
    builder = x509.CertificateBuilder(signer, subject, key.public_key(), 1).not_valid_before(datetime.now(UTC) - day)
    builder = builder.not_valid_after(datetime.now(UTC) + day).add_extension(extension, critical=True)
    return builder.sign(signing_key, hashes.SHA256()), key


def pem(certificate, key):
    private = key.private_bytes(PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    return certificate.public_bytes(PEM), private


@pytest.fixture
def server_version(tmp_path, monkeypatch):
    """Asks a TLS listener on loopback, which demands a client certificate, with Python 3.13's defaults."""
    create = ssl_.create_urllib3_context
    strict = ssl.VERIFY_X509_STRICT | ssl.VERIFY_X509_PARTIAL_CHAIN
    monkeypatch.setattr(ssl_, "create_urllib3_context", lambda **given: create(**given, verify_flags=strict))
    authority = issue("authority", x509.BasicConstraints(ca=True, path_length=None))
    serving = issue("server", x509.SubjectAlternativeName([x509.DNSName("api.invalid")]), authority)
    client = issue("client", x509.BasicConstraints(ca=False, path_length=None), authority)
    (tmp_path / "serving.pem").write_bytes(b"".join(pem(*serving)))
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tmp_path / "serving.pem")
    tls.load_verify_locations(cadata=pem(*authority)[0].decode())
    tls.verify_mode = ssl.CERT_REQUIRED

    def answer(listener):
        with suppress(OSError), tls.wrap_socket(listener.accept()[0], server_side=True) as peer:
            peer.recv(65536)
            peer.sendall(b'HTTP/1.1 200 OK\r\nContent-Length: 19\r\n\r\n{"gitVersion":"v1"}')

    def ask(trusted=authority, **fields):
        ca, certificate, key = (base64.b64encode(text).decode() for text in (pem(*trusted)[0], *pem(*client)))
        with socket.create_server(("127.0.0.1", 0)) as listener:
            threading.Thread(target=answer, args=(listener,), daemon=True).start()
            cluster = {"server": f"https://127.0.0.1:{listener.getsockname()[1]}", "certificate-authority-data": ca}
            user = {"client-certificate-data": certificate, "client-key-data": key}
            given = kubeconfig_for("c", cluster | {"tls-server-name": "api.invalid"} | fields, user)
            return Cluster({"kubeconfig": given}).version()

    return ask


def test_an_older_clusters_certificates_are_accepted(server_version):
    assert server_version() == "v1"


@pytest.mark.filterwarnings("ignore:Unverified HTTPS request")
def test_another_authority_or_name_is_still_refused(server_version):
    stranger = issue("stranger", x509.BasicConstraints(ca=True, path_length=None))
    for mistake in ({"trusted": stranger}, {"tls-server-name": "wrong.invalid"}):
        with pytest.raises(ApiError, match="CERTIFICATE_VERIFY_FAILED"):
            server_version(**mistake)
    assert server_version(stranger, **{"insecure-skip-tls-verify": True}) == "v1"
