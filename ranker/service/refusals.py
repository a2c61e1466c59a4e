"""How bad input is answered: a 4xx whose JSON says what is wrong and in which field."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from fastapi import Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException

from features.errors import InputError
from features.readers.case_fields import field_named
from features.readers.values import printable


class Refusal(HTTPException):
    def __init__(self, status: int, field: str, detail: str, **more: Any) -> None:
        super().__init__(status, printable(detail), {"WWW-Authenticate": "Bearer"} if status == 401 else None)
        self.body = {"detail": self.detail, "field": field, **more}

    def response(self) -> JSONResponse:
        return JSONResponse(self.body, self.status_code, self.headers)


@contextmanager
def blaming(field: str | None = None) -> Iterator[None]:
    """Refuse an InputError as the field's fault. Without one: the first field that its message quotes."""
    try:
        yield
    except InputError as error:
        named = (field_named(name) for name in re.findall(r"'(\w{1,30})'", str(error)))
        raise Refusal(422, field or next(filter(None, named), "body"), str(error)) from None


async def answer(_: Request, error: Exception) -> JSONResponse:
    if isinstance(error, RequestValidationError):
        fault = error.errors()[0]
        field = printable(str(fault["loc"][-1]))
        error = Refusal(422, field, f"{field!r} in the query: {fault['msg']}.")
    assert isinstance(error, Refusal)
    return error.response()
