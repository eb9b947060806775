"""The shapes of names and addresses that end up in paths, URLs and Docker calls."""

from django.core.exceptions import ValidationError
from django.core.validators import RegexValidator

bot_name = RegexValidator(
    r"\A[A-Za-z0-9][A-Za-z0-9_-]{0,39}\Z",
    "A Bot's name is 1 to 40 letters, digits, '-' or '_', and starts with a letter or digit.",
)
profile_name = RegexValidator(
    r"\A[a-z0-9][a-z0-9_-]{0,39}\Z",
    "A profile's name is 1 to 40 letters, digits, '-' or '_', and starts with a letter or digit.",
)
_origin = RegexValidator(
    r"\Ahttps?://([a-z0-9]([a-z0-9.-]*[a-z0-9])?|\[[0-9a-f:]+\])(:[1-9]\d{0,4})?\Z",
    "Give a scheme and a host, with no path: https://browser.example.com.",
)
_network = RegexValidator(r"\A[A-Za-z0-9][\w.-]*\Z", "This is not a Docker network name.")


def origin(value: str) -> None:
    _origin(value)
    port = value.rpartition(":")[2]
    if port.isdigit() and int(port) > 65535:
        raise ValidationError("A port is at most 65535.")


def network_name(value: str) -> None:
    _network(value)
    if value == "host":
        raise ValidationError("The host network would publish Chrome's CDP. Name another one.")
