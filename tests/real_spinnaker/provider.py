"""A stand-in OAuth2 provider, which runs in a pod and keeps no state.

It serves the files beside it. A code is an ID token that the test has signed, and that token is also the access token.
"""

import base64
import json
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs

CLIENT = "Basic " + base64.b64encode(b"gate:client-secret").decode()


class Provider(SimpleHTTPRequestHandler):
    def do_POST(self):
        [code] = parse_qs(self.rfile.read(int(self.headers["Content-Length"])).decode())["code"]
        if self.headers["Authorization"] != CLIENT:
            return self.send_error(401)
        return self.answer({"token_type": "Bearer", "access_token": code, "id_token": code, "expires_in": 600})

    def do_GET(self):
        if self.path in ("/userinfo", "/organizations"):
            claims = json.loads(base64.urlsafe_b64decode(self.headers["Authorization"].split(".")[1] + "=="))
            return self.answer(claims if self.path == "/userinfo" else claims["organizations"])
        self.path = {"/.well-known/openid-configuration": "/discovery.json"}.get(self.path, self.path)
        return super().do_GET()

    def answer(self, document):
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(document).encode())


if __name__ == "__main__":
    ThreadingHTTPServer(("", 8000), Provider).serve_forever()
