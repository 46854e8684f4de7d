"""A client of the review server."""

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
