"""The Host's log, which holds no secret."""

import logging
import re

# Sign-in links and viewer tickets are long path segments; a source file's name is not one.
_SECRET_SEGMENT = re.compile(r"(?<=/)[\w-]{22,}(?![\w-]*\.py\b)")
_QUERY = re.compile(r"(?<=\S)\?[\w-]+=\S+")
_CREDENTIALS = re.compile(r"(?<=://)[^/\s]+@")


class SecretlessFormatter(logging.Formatter):
    """Libraries log addresses as they please, so secrets are removed from the finished line."""

    def __init__(self) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s")

    def format(self, record: logging.LogRecord) -> str:
        line = _SECRET_SEGMENT.sub("…", super().format(record))
        return _CREDENTIALS.sub("", _QUERY.sub("?…", line))
