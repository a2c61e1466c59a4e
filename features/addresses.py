"""Show and record addresses safely."""

from urllib.parse import urlparse


def without_password(address: str) -> str:
    parts = urlparse(address)
    return parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl()
