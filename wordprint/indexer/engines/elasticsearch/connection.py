"""Requests to a cluster: tried again where that can help, and explained where it cannot."""

from collections.abc import Callable, Iterator, Sequence
from time import sleep
from typing import Any, Self, TypeVar

import orjson

from wordprint.errors import WordprintError
from wordprint.indexer.engines.elasticsearch.address import Address
from wordprint.indexer.engines.elasticsearch.clients import Client, Request, RequestError, client_for

Json = dict[str, Any]
Item = TypeVar("Item")

PAUSES = (0.25, 0.5, 1, 2, 4, 8, 16)
"""Seconds between attempts: in all, long enough for a cluster to notice a lost node."""
_PAUSES_BEFORE_CONTACT = 2
_PASSING = (None, 408, 429, 502, 503, 504)
_PASSING_KINDS = ("node_", "no_shard_available", "transport_exception", "illegal_index_shard_state")


class ClusterError(WordprintError):
    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status


class ClusterConnection:
    def __init__(self, address: Address) -> None:
        self.address = address
        self._nodes = list(address.nodes)
        self._clients: dict[str, Client] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for client in self._clients.values():
            client.close()

    def request(
        self, method: str, path: str, body: Json | None = None, *, seconds: float = 120, **params: str
    ) -> Json:
        content = None if body is None else orjson.dumps(body)
        return self._send(Request(method, path, params, content, seconds=seconds))

    def post_lines(self, path: str, lines: Sequence[bytes], **params: str) -> Json:
        return self._send(Request("POST", path, params, b"\n".join([*lines, b""]), "application/x-ndjson"))

    def each(
        self,
        items: Sequence[Item],
        send: Callable[[list[Item]], list[Json]],
        fault: Callable[[Json], RequestError | None],
    ) -> list[Json]:
        """A sound result for every item of a batch, whose items may fail though the request succeeds."""
        results: list[Json] = [{}] * len(items)
        waiting = list(range(len(items)))
        for _ in self._attempts():
            for place, result in zip(waiting, send([items[place] for place in waiting]), strict=True):
                results[place] = result
            faults = {place: error for place in waiting if (error := fault(results[place]))}
            if not faults:
                return results
            if lasting := [error for error in faults.values() if not _may_pass(error)]:
                raise self._explained(lasting[0])
            waiting = list(faults)
        raise self._explained(faults[waiting[0]])

    def _send(self, request: Request) -> Json:
        for _ in self._attempts():
            for node in list(self._nodes):
                try:
                    if node not in self._clients:
                        self._clients[node] = client_for(node, self.address)
                    answer = self._clients[node].send(request)
                except RequestError as error:
                    if not _may_pass(error):
                        raise self._explained(error) from None
                    failure = error
                    self._nodes.append(self._nodes.pop(0))
                    continue
                if not isinstance(answer, dict):
                    raise self._explained(RequestError(None, "the answer is not JSON"))
                return answer
        raise self._explained(failure)

    def _attempts(self) -> Iterator[None]:
        yield
        for number, pause in enumerate(PAUSES):
            # A server that has never answered is more likely mistyped than busy.
            if number == _PAUSES_BEFORE_CONTACT and not self._clients:
                return
            sleep(pause)
            yield

    def _explained(self, error: RequestError) -> ClusterError:
        where, reason = self.address, _reason(error.detail)
        match error.status:
            case None if "CERTIFICATE_VERIFY_FAILED" in reason:
                message = (
                    f"Cannot verify the certificate of {where} ({reason}): use a host name that it lists, "
                    "and set WORDPRINT_ENGINE_CA to the file of the authority that signed it."
                )
            case None:
                message = (
                    f"Cannot reach {where} ({reason}): check that the server is running, "
                    "its host and port, and whether it wants http or https."
                )
            case 401:
                message = (
                    f"{where} {'refused the login' if where.authorization else 'wants a login'}: set "
                    "WORDPRINT_ENGINE_API_KEY, or WORDPRINT_ENGINE_USER and WORDPRINT_ENGINE_PASSWORD."
                )
            case 403:
                message = (
                    f"{where} forbids this ({reason}): "
                    f"ask for the right to read or to manage the indices {where.alias}*."
                )
            case 429:
                message = (
                    f"{where} is overloaded ({reason}): try again later, or give it more memory or disk."
                )
            case _:
                message = f"{where} failed ({reason}): check the URL and the cluster's health, and try again."
        return ClusterError(message, error.status)


def shard_fault(answer: Json) -> RequestError | None:
    """What is wrong with an answer that came from only some of the shards, or from none."""
    if "error" in answer:
        return RequestError(answer.get("status", 503), answer)
    shards = answer["_shards"]
    if answer.get("timed_out"):
        return RequestError(504, "a search timed out")
    if shards["failed"] or shards["successful"] < shards["total"]:
        causes = [_reason(failure["reason"]) for failure in shards.get("failures", [])[:1]]
        return RequestError(
            503, "; ".join([f"only {shards['successful']} of {shards['total']} shards answered", *causes])
        )
    return None


def _may_pass(error: RequestError) -> bool:
    said = str(error.detail)
    if "index_not_found" in said:
        return False
    return error.status in _PASSING or (error.status == 500 and any(kind in said for kind in _PASSING_KINDS))


def _reason(detail: object) -> str:
    if not isinstance(detail, dict):
        return " ".join(str(detail).rpartition(">: ")[2].split())[:300]
    error = detail.get("error", detail)
    if isinstance(error, dict):
        cause = (error.get("root_cause") or [error])[0]
        error = f"{cause.get('type', 'error')}: {cause.get('reason')}"
    return _reason(error)
