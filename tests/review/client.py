"""A client of the review server."""

import time
from urllib.parse import urljoin

import requests


class Client(requests.Session):
    """Opens the page's address as a browser does, and then takes paths that are relative to it."""

    def __init__(self, url):
        super().__init__()
        self.url = url
        self.headers["Connection"] = "close"
        self.get(url).raise_for_status()

    def request(self, method, url, **how):
        return super().request(method, urljoin(self.url, url), **how)

    def row(self, label, recording=0):
        rows = self.get("api/queue").json()["rows"]
        return next(row for row in rows if (row["recording"], row["label"]) == (recording, label))

    def decide(self, label, name, recording=0, **more):
        """About the label as it is now, unless `seen` is given."""
        decision = {"recording": recording, "label": label, "name": name}
        decision |= {"seen": self.row(label, recording)["seen"], **more}
        return self.post("api/decisions", json={"decisions": [decision]}, timeout=60)

    def caught_up(self):
        """The progress, once the index has been rebuilt or has failed to be."""
        deadline = time.monotonic() + 120
        while (progress := self.get("api/progress").json())["behind"] and time.monotonic() < deadline:
            time.sleep(0.1)
        return progress
