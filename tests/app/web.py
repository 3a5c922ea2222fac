"""Support for tests: raw clients of the console's HTTP server."""
import json
from http.client import HTTPConnection
from urllib.parse import urlsplit

from service import PATIENCE_S, Client


def fetch(url, path, body=None, **headers):
    """The response, which is not read yet. A body that is not bytes is sent as JSON."""
    connection = HTTPConnection(urlsplit(url).netloc, timeout=PATIENCE_S)
    headers = {"Connection": "close", "Content-Type": "application/json",
               **{name.replace("_", "-"): value for name, value in headers.items()}}
    connection.request("GET" if body is None else "POST", path,
                       body if body is None or isinstance(body, bytes) else json.dumps(body),
                       headers)
    return connection.getresponse()


def ask(url, method, **params):
    with fetch(url, "/api/call", {"method": method, "params": params}) as response:
        return json.loads(response.read().splitlines()[-1])


class Tab(Client):
    """A session, which behaves as a client of the socket does."""

    def __init__(self, url):
        self.url = url
        self.lines = fetch(url, "/api/events")
        self.session = self.read()["session"]

    def close(self):
        self.lines.close()

    def send(self, method, **params):
        with fetch(self.url, "/api/call", {"id": method, "method": method, "params": params},
                   Fourfold_Session=self.session) as response:
            assert response.status == 202, response.read()

    def read(self):
        line, _ = self.lines.readline(), self.lines.readline()
        return json.loads(line.removeprefix(b"data: "))
