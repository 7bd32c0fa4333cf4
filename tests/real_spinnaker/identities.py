"""What vouches for the tests' users: certificates, ID tokens, SAML responses and an LDAP directory."""

import base64
import hashlib
import json
import time
import uuid
from datetime import UTC, datetime, timedelta
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import padding, rsa
from cryptography.hazmat.primitives.serialization import (
    BestAvailableEncryption,
    Encoding,
    NoEncryption,
    PrivateFormat,
    pkcs12,
)

from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import format_time
from tests.support.kube import secret
from tools.images import servers

PROVIDER = "http://provider:8000"
ROLE_OID = "1.2.840.10070.8.1"
LDAP = {
    "enabled": True,
    "url": "ldap://people:3389/dc=example,dc=com",
    "userDnPattern": "uid={0},ou=people",
    "groupSearchBase": "ou=teams",
}
TEAMS = {"alice": "deployers", "bob": "viewers", "carol": "others"}
_SAML = "urn:oasis:names:tc:SAML:2.0"
_SIGNATURE = "http://www.w3.org/2000/09/xmldsig#"
_CANONICAL = "http://www.w3.org/2001/10/xml-exc-c14n#"


def _base64(content):
    return base64.b64encode(content).decode()


def _base64url(content):
    return base64.urlsafe_b64encode(content).decode().rstrip("=")


class Authority:
    """One key, which signs everything."""

    def __init__(self, directory):
        self._directory, self._key = directory, rsa.generate_private_key(65537, 2048)
        self._name = f"authority-{uuid.uuid4().hex[:8]}"
        self._own = self._issue(self._name, self._key, x509.BasicConstraints(ca=True, path_length=None))
        self.path = str(directory / "authority.pem")
        Path(self.path).write_bytes(self._own.public_bytes(Encoding.PEM))

    def _issue(self, name, key, *extensions):
        subject, issuer = (x509.Name.from_rfc4514_string(f"CN={each}") for each in (name, self._name))
        now, day = datetime.now(UTC), timedelta(days=1)
        builder = x509.CertificateBuilder(
            issuer, subject, key.public_key(), x509.random_serial_number(), now - day, now + day
        )
        identifiers = (
            x509.SubjectKeyIdentifier.from_public_key(key.public_key()),
            x509.AuthorityKeyIdentifier.from_issuer_public_key(self._key.public_key()),
        )
        for each in (*extensions, *identifiers):
            builder = builder.add_extension(each, critical=isinstance(each, x509.BasicConstraints))
        if key is self._key:
            # Python 3.13 wants an authority to say that its key signs certificates.
            builder = builder.add_extension(x509.KeyUsage(True, *[False] * 4, True, *[False] * 3), critical=True)
        return builder.sign(self._key, hashes.SHA256())

    def _sign(self, text):
        return self._key.sign(text.encode(), padding.PKCS1v15(), hashes.SHA256())

    def certificate(self, name, role):
        """The path of a client's certificate and key."""
        key, utf8_string = rsa.generate_private_key(65537, 2048), bytes([12, len(role)]) + role.encode()
        issued = self._issue(name, key, x509.UnrecognizedExtension(x509.ObjectIdentifier(ROLE_OID), utf8_string))
        path = self._directory / f"{name}.pem"
        private = key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())
        path.write_bytes(issued.public_bytes(Encoding.PEM) + private)
        return str(path)

    def serve_tls(self, kube):
        """Makes Gate's Secret, and returns `security.apiSecurity.ssl`."""
        key, locked = rsa.generate_private_key(65537, 2048), BestAvailableEncryption(b"password")
        issued = self._issue("localhost", key, x509.SubjectAlternativeName([x509.DNSName("localhost")]))
        stores = {
            "key": pkcs12.serialize_key_and_certificates(b"gate", key, issued, None, locked),
            "trust": pkcs12.serialize_java_truststore([pkcs12.PKCS12Certificate(self._own, b"authority")], locked),
        }
        kube.apply(secret("tls", stores))
        fields = {"enabled": True, "keyAlias": "gate"}
        for name in stores:
            store = f"encryptedFile:k8s!n:tls!k:{name}"
            fields |= {f"{name}Store": store, f"{name}StoreType": "PKCS12", f"{name}StorePassword": "password"}
        return fields

    def serve_provider(self, spinnaker):
        modulus = _base64url(self._key.public_key().public_numbers().n.to_bytes(256))
        discovery = {
            "issuer": PROVIDER,
            "authorization_endpoint": f"{PROVIDER}/authorize",
            "token_endpoint": f"{PROVIDER}/token",
            "userinfo_endpoint": f"{PROVIDER}/userinfo",
            "jwks_uri": f"{PROVIDER}/keys.json",
            "subject_types_supported": ["public"],
        }
        metadata = (
            f'<EntityDescriptor xmlns="{_SAML}:metadata" entityID="{PROVIDER}">'
            f'<IDPSSODescriptor protocolSupportEnumeration="{_SAML}:protocol"><KeyDescriptor use="signing">'
            f'<KeyInfo xmlns="{_SIGNATURE}"><X509Data><X509Certificate>{_base64(self._own.public_bytes(Encoding.DER))}'
            "</X509Certificate></X509Data></KeyInfo></KeyDescriptor>"
            f'<SingleSignOnService Binding="{_SAML}:bindings:HTTP-Redirect" Location="{PROVIDER}/saml"/>'
            "</IDPSSODescriptor></EntityDescriptor>"
        )
        files = {
            "provider.py": Path(__file__).with_name("provider.py").read_text(),
            "discovery.json": json.dumps(discovery),
            "keys.json": json.dumps({"keys": [{"kty": "RSA", "kid": self._name, "e": "AQAB", "n": modulus}]}),
            "saml.xml": metadata,
        }
        command = ["python3", "provider.py"]
        spinnaker.run_server("provider", 8000, files, "/srv", image=servers.PYTHON, command=command, workingDir="/srv")

    def log_in_by_oauth2(self, gate, name, claims):
        """Does the browser's part, and the provider's page in it. Returns the client."""
        start = urlsplit(gate.request("GET", "/login").headers["Location"]).path
        page = gate.request("GET", start).headers["Location"]
        assert page.startswith(f"{PROVIDER}/authorize?")
        asked = {key: value for key, [value] in parse_qs(urlsplit(page).query).items()}
        now = int(time.time())
        usual = {"iss": PROVIDER, "aud": asked["client_id"], "iat": now, "exp": now + 600, "nonce": asked.get("nonce")}
        parts = {"alg": "RS256", "kid": self._name}, usual | {"sub": name, "email": f"{name}@example.com"} | claims
        token = ".".join(_base64url(json.dumps(part).encode()) for part in parts)
        answer = {"state": asked["state"], "code": f"{token}.{_base64url(self._sign(token))}"}
        gate.request("GET", urlsplit(asked["redirect_uri"]).path, params=answer)
        return gate

    def log_in_by_saml(self, gate, name, role):
        """The XML is written in its canonical form, so that it can be signed as it is. Returns the client."""
        now, later, target = format_time(time.time()), format_time(time.time() + 600), f"{gate.url}/saml/SSO"
        identity = f"_{uuid.uuid4().hex}"
        head = (
            f'<Assertion xmlns="{_SAML}:assertion" ID="{identity}" IssueInstant="{now}" Version="2.0">'
            f"<Issuer>{PROVIDER}</Issuer>"
        )
        rest = (
            f'<Subject><NameID>{name}</NameID><SubjectConfirmation Method="{_SAML}:cm:bearer">'
            f'<SubjectConfirmationData NotOnOrAfter="{later}" Recipient="{target}"></SubjectConfirmationData>'
            "</SubjectConfirmation></Subject>"
            "<Conditions><AudienceRestriction><Audience>gate</Audience></AudienceRestriction></Conditions>"
            f'<AttributeStatement><Attribute Name="memberOf"><AttributeValue>{role}</AttributeValue></Attribute>'
            "</AttributeStatement></Assertion>"
        )
        signed = (
            f'<SignedInfo xmlns="{_SIGNATURE}"><CanonicalizationMethod Algorithm="{_CANONICAL}">'
            '</CanonicalizationMethod><SignatureMethod Algorithm="http://www.w3.org/2001/04/xmldsig-more#rsa-sha256">'
            f'</SignatureMethod><Reference URI="#{identity}"><Transforms>'
            f'<Transform Algorithm="{_SIGNATURE}enveloped-signature"></Transform>'
            f'<Transform Algorithm="{_CANONICAL}"></Transform></Transforms>'
            '<DigestMethod Algorithm="http://www.w3.org/2001/04/xmlenc#sha256"></DigestMethod>'
            f"<DigestValue>{_base64(hashlib.sha256((head + rest).encode()).digest())}</DigestValue></Reference>"
            "</SignedInfo>"
        )
        response = (
            f'<Response xmlns="{_SAML}:protocol" ID="{identity}r" IssueInstant="{now}" Version="2.0" '
            f'Destination="{target}"><Issuer xmlns="{_SAML}:assertion">{PROVIDER}</Issuer>'
            f'<Status><StatusCode Value="{_SAML}:status:Success"/></Status>{head}<Signature xmlns="{_SIGNATURE}">'
            f"{signed}<SignatureValue>{_base64(self._sign(signed))}</SignatureValue></Signature>{rest}</Response>"
        )
        gate.request("POST", "/saml/SSO", data={"SAMLResponse": _base64(response.encode())})
        return gate


def serve_ldap(spinnaker):
    """OpenLDAP, with each of TEAMS. A user's password is the name and `-password`."""
    base = "dc=example,dc=com"
    entries = [f"dn: {base}\nobjectClass: domain\ndc: example"]
    entries += [f"dn: ou={unit},{base}\nobjectClass: organizationalUnit\nou: {unit}" for unit in ("people", "teams")]
    for name, team in TEAMS.items():
        user = f"uid={name},ou=people,{base}"
        entries += [
            f"dn: {user}\nobjectClass: inetOrgPerson\nuid: {name}\ncn: {name}\nsn: {name}\n"
            f"userPassword: {name}-password",
            f"dn: cn={team},ou=teams,{base}\nobjectClass: groupOfUniqueNames\ncn: {team}\nuniqueMember: {user}",
        ]
    settings = [f"include /etc/ldap/schema/{name}.schema" for name in ("core", "cosine", "inetorgperson")]
    settings += ["modulepath /usr/lib/ldap", "moduleload back_mdb", "database mdb", f"suffix {base}", "directory /tmp"]
    # No official image has OpenLDAP, so in a user's cluster it is installed at the start.
    script = (
        "command -v slapd || { apt-get update && DEBIAN_FRONTEND=noninteractive apt-get install --yes slapd; }; "
        "ulimit -n 1024; slapadd -f /srv/slapd.conf -l /srv/people.ldif && "
        "exec slapd -d 0 -f /srv/slapd.conf -h ldap://:3389"
    )
    files = {"slapd.conf": "\n".join(settings) + "\n", "people.ldif": "\n\n".join(entries) + "\n"}
    spinnaker.run_server("people", 3389, files, "/srv", image=servers.PYTHON, command=["sh", "-c", script])
