"""Fetch one address: TLS checked, with time-outs and retries."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import urljoin, urlparse

import requests
import urllib3
from tenacity import Retrying, retry_if_exception, stop_after_attempt, wait_exponential

from ranker.features.support.addresses import without_password
from ranker.features.support.errors import InputError
from ranker.features.support.files import GZIP_SUFFIXES
from ranker.version import __version__

USER_AGENT = f"ranker/{__version__}"  # some publishers refuse the names of HTTP libraries
ATTEMPTS = 3
PAUSE_SECONDS = 1.0  # doubled for each further attempt
BLOCK_BYTES = 1 << 18
TRANSFER_ERRORS = (requests.RequestException, urllib3.exceptions.HTTPError)

ByteProgress = Callable[
    [str, int, int | None], None
]  # a file's name, the bytes so far, and its size if known


@dataclass
class Downloader:
    timeout_seconds: float
    progress: ByteProgress
    _unreachable: dict[str, str] = field(default_factory=dict)

    def fetch(self, address: str, path: Path, etag: str = "") -> str | None:
        """Save an address and return its ETag, or None if the given one is still current."""
        host = urlparse(address).netloc
        attempts = Retrying(
            retry=retry_if_exception(_may_pass),
            stop=stop_after_attempt(ATTEMPTS),
            wait=wait_exponential(PAUSE_SECONDS),
            reraise=True,
        )
        if not (reason := self._unreachable.get(host)):
            try:
                return attempts(self._save, address, path, etag)
            except TRANSFER_ERRORS as error:
                reason = self._explain(error)
                if _never_connected(error):
                    self._unreachable[host] = reason
        raise InputError(f"{without_password(address)}: {reason}.")

    def _save(self, address: str, path: Path, etag: str) -> str | None:
        packed = path.suffix in (*GZIP_SUFFIXES, ".zip")
        headers = {"User-Agent": USER_AGENT, "Accept-Encoding": "identity" if packed else "gzip"}
        headers |= {"If-None-Match": etag} if etag else {}
        hooks = {"response": _keep_tls}
        with requests.get(
            address, headers=headers, stream=True, timeout=self.timeout_seconds, hooks=hooks
        ) as reply:
            reply.raise_for_status()
            if etag and reply.status_code == requests.codes.not_modified:
                return None
            with path.open("wb") as file:
                size = reply.raw.length_remaining
                # Some servers call a .gz file's own compression its transfer encoding.
                for block in reply.raw.stream(BLOCK_BYTES, decode_content=not packed):
                    file.write(block)
                    self.progress(path.name, reply.raw.tell(), size)
            return str(reply.headers.get("ETag", ""))

    def _explain(self, error: Exception) -> str:
        if isinstance(error, requests.HTTPError) and error.response is not None:
            return f"the server answered {error.response.status_code} {error.response.reason}"
        if isinstance(error, requests.exceptions.SSLError):
            return "its TLS certificate could not be verified. Name your own authority in REQUESTS_CA_BUNDLE"
        if isinstance(error, requests.Timeout | urllib3.exceptions.TimeoutError):
            return f"nothing came for {self.timeout_seconds:g} s. Try later, or raise --timeout"
        if isinstance(error, requests.TooManyRedirects):
            return "it redirects in a loop"
        if _never_connected(error):
            return (
                "no connection. Check the network and HTTPS_PROXY, or use --mirror or bring the files by hand"
            )
        return "the transfer broke off"


def _keep_tls(reply: requests.Response, **_: Any) -> None:
    if reply.is_redirect and reply.url.startswith("https:"):
        target = urljoin(reply.url, reply.headers["Location"])
        if urlparse(target).scheme != "https":
            raise InputError(f"{without_password(reply.url)} redirects to {target}, which has no TLS.")


def _never_connected(error: BaseException) -> bool:
    reason = getattr(error.args[0], "reason", None) if error.args else None
    return isinstance(reason, urllib3.exceptions.ConnectTimeoutError | urllib3.exceptions.ProxyError)


def _may_pass(error: BaseException) -> bool:
    if isinstance(error, requests.HTTPError) and error.response is not None:
        return error.response.status_code >= 500 or error.response.status_code in (408, 429)
    lasting = requests.exceptions.SSLError | requests.TooManyRedirects
    return isinstance(error, TRANSFER_ERRORS) and not isinstance(error, lasting)
