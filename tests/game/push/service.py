"""A push service on loopback, and the browsers behind it. It checks signatures and decrypts."""

import base64
import json
import secrets
import ssl
import threading
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from ipaddress import ip_address

import http_ece
from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives import serialization as forms
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.asymmetric.utils import encode_dss_signature


def encode(raw):
    return base64.urlsafe_b64encode(raw).decode().rstrip("=")


def decode(text):
    return base64.urlsafe_b64decode(text + "=" * (-len(text) % 4))


class Browser:
    def __init__(self, endpoint, server_key):
        self.endpoint, self.server_key = endpoint, server_key
        self.key, self.secret = ec.generate_private_key(ec.SECP256R1()), secrets.token_bytes(16)
        self.pushes, self.claims = [], None
        self.tokens, self.topics, self.answer = [], [], b""
        self.status, self.headers, self.before_answer = 201, {}, lambda: None

    def to_json(self):
        point = self.key.public_key().public_bytes(forms.Encoding.X962, forms.PublicFormat.UncompressedPoint)
        keys = {"p256dh": encode(point), "auth": encode(self.secret)}
        return {"endpoint": self.endpoint, "expirationTime": None, "keys": keys}

    def bodies(self):
        return [push["body"] for push in self.pushes]

    def receive(self, headers, body):
        token, key = headers["Authorization"].removeprefix("vapid t=").split(", k=")
        self.tokens.append(token)
        self.topics.append(headers["Topic"])
        signed, _dot, signature = token.rpartition(".")
        raw = decode(signature)
        ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), decode(self.server_key)).verify(
            encode_dss_signature(int.from_bytes(raw[:32]), int.from_bytes(raw[32:])),
            signed.encode(),
            ec.ECDSA(hashes.SHA256()),
        )
        self.claims = json.loads(decode(signed.split(".")[1]))
        assert key == self.server_key and self.endpoint.startswith(self.claims["aud"] + "/")
        assert headers["Content-Encoding"] == "aes128gcm" and int(headers["TTL"]) > 0 and len(body) <= 4096
        self.pushes.append(json.loads(http_ece.decrypt(body, private_key=self.key, auth_secret=self.secret)))


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        browser = self.server.browsers[self.path]
        browser.receive(self.headers, self.rfile.read(int(self.headers["Content-Length"])))
        browser.before_answer()
        self.send_response(browser.status)
        for name, value in {"Content-Length": len(browser.answer), **browser.headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(browser.answer)


class PushService(ThreadingHTTPServer):
    def __init__(self, folder):
        super().__init__(("127.0.0.1", 0), Handler)
        self.host, self.browsers = f"127.0.0.1:{self.server_port}", {}
        self.certificate = folder / "service.pem"
        self.certificate.write_bytes(_self_signed())
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(self.certificate)
        self.socket = context.wrap_socket(self.socket, server_side=True)
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def new_browser(self, server_key):
        path = f"/send/{len(self.browsers)}?token=a%2Bb"
        self.browsers[path] = Browser(f"https://{self.host}{path}", server_key)
        return self.browsers[path]


def _self_signed():
    key, name = ec.generate_private_key(ec.SECP256R1()), x509.Name.from_rfc4514_string("CN=mock")
    since, until = datetime(2000, 1, 1, tzinfo=UTC), datetime(2200, 1, 1, tzinfo=UTC)
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, since, until)
        .add_extension(x509.SubjectAlternativeName([x509.IPAddress(ip_address("127.0.0.1"))]), critical=False)
        .sign(key, hashes.SHA256())
    )
    private = key.private_bytes(forms.Encoding.PEM, forms.PrivateFormat.PKCS8, forms.NoEncryption())
    return certificate.public_bytes(forms.Encoding.PEM) + private
