"""The seam between wordprint and the two official clients, which are given the same bytes to send."""

import ssl
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Protocol

from wordprint.errors import WordprintError
from wordprint.indexer.engines.elasticsearch.address import Address


@dataclass(frozen=True)
class Request:
    method: str
    path: str
    params: Mapping[str, str]
    body: bytes | None = None
    content_type: str = "application/json"
    seconds: float = 120


class RequestError(Exception):
    """A request that did not succeed. `status` is None if no answer came."""

    def __init__(self, status: int | None, detail: object) -> None:
        super().__init__(status, detail)
        self.status, self.detail = status, detail


class Client(Protocol):
    def send(self, request: Request) -> Any: ...

    def close(self) -> None: ...


def client_for(node: str, address: Address) -> Client:
    """Each client refuses or misreads the other's server, so the node is first asked what it is."""
    elastic = _Elasticsearch(node, address)
    if elastic.is_welcome():
        return elastic
    elastic.close()
    return _OpenSearch(node, address)


class _Elasticsearch:
    def __init__(self, node: str, address: Address) -> None:
        from elasticsearch import Elasticsearch

        self._client = Elasticsearch(node, headers=_login(address), max_retries=0, **_tls(node, address))

    def is_welcome(self) -> bool:
        from elasticsearch import ApiError, TransportError, UnsupportedProductError

        try:
            self._client.options(request_timeout=10).perform_request("GET", "/")
        except UnsupportedProductError:
            return False
        except ApiError as error:
            # A key that is limited to one index may not ask, but the refusal still names the product.
            if error.meta.status == 403:
                return "x-elastic-product" in error.meta.headers
            raise RequestError(error.meta.status, error.body) from None
        except TransportError as error:
            raise RequestError(None, error.errors[0] if error.errors else error.message) from None
        return True

    def send(self, request: Request) -> Any:
        from elasticsearch import ApiError, TransportError

        headers = {"accept": "application/json", "content-type": request.content_type}
        client = self._client.options(request_timeout=request.seconds)
        try:
            return client.perform_request(
                request.method, request.path, params=request.params, headers=headers, body=request.body
            ).body
        except ApiError as error:
            raise RequestError(error.meta.status, error.body) from None
        except TransportError as error:
            raise RequestError(None, error.errors[0] if error.errors else error.message) from None

    def close(self) -> None:
        self._client.close()


class _OpenSearch:
    def __init__(self, node: str, address: Address) -> None:
        from opensearchpy import OpenSearch

        self._client = OpenSearch(node, headers=_login(address), max_retries=0, **_tls(node, address))

    def send(self, request: Request) -> Any:
        from opensearchpy import OpenSearchException, TransportError

        params = {**request.params, "request_timeout": request.seconds}
        headers = {"content-type": request.content_type}
        try:
            return self._client.transport.perform_request(
                request.method, request.path, params=params, headers=headers, body=request.body
            )
        except TransportError as error:
            status = error.status_code if isinstance(error.status_code, int) else None
            raise RequestError(status, error.info or error.error) from None
        except OpenSearchException:
            raise RequestError(None, "the answer is not JSON") from None

    def close(self) -> None:
        self._client.close()


def _login(address: Address) -> dict[str, str]:
    return {"authorization": address.authorization} if address.authorization else {}


def _tls(node: str, address: Address) -> dict[str, Any]:
    if not node.startswith("https:"):
        return {}
    try:
        context = ssl.create_default_context(cafile=address.ca_file)
    except OSError as error:
        raise WordprintError(
            f"Cannot read a certificate from {address.ca_file} ({error.strerror or error}): "
            "set WORDPRINT_ENGINE_CA to a PEM file."
        ) from None
    # The authority that Elasticsearch makes for itself has no key usage, which Python 3.13 would demand.
    context.verify_flags &= ~ssl.VERIFY_X509_STRICT
    return {"ssl_context": context}
