"""The connection to Docker, and what its failures mean. Everything here blocks."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING, Any, TypeAlias

from browser_plugin.engine.errors import BrowserError
from browser_plugin.engine.targets.identity import resource_name

if TYPE_CHECKING:
    from docker import DockerClient

Client: TypeAlias = "DockerClient"

OWNER_LABEL = "ai.botharness.browser.owner"
RUN_LABEL = "ai.botharness.browser.run"
PROFILE_LABEL = "ai.botharness.browser.profile"
TIMEOUT_SECONDS = 30
OLDEST_API = "1.41"


@contextmanager
def engine(code: str, problem: str, timeout: int = TIMEOUT_SECONDS) -> Iterator[Client]:
    """A client. What Docker refuses inside the block is raised as `code`, after `problem`."""
    # Importing the SDK is slow, and a Host on the Local target never needs it.
    import docker

    try:
        # The SDK asks for the version itself, but lets REQUESTS_CA_BUNDLE displace Docker's CA.
        client = docker.from_env(timeout=timeout, version=OLDEST_API)
        api: Any = client.api
        api.trust_env = False
        api._version = api.version(api_version=False)["ApiVersion"]
    except Exception as error:
        raise _unreachable(error) from error
    try:
        with closing(client):
            yield client
    except (docker.errors.DockerException, OSError) as error:
        cause = str(getattr(error, "explanation", None) or error).rstrip(".")
        raise BrowserError(
            code, f"{problem}: {cause}. A Human can run `botharness doctor`, and then try again."
        ) from error


def _unreachable(error: Exception) -> BrowserError:
    if "PermissionError" in str(error):
        return BrowserError(
            "docker_permission",
            "The Host's user may not use Docker. A Human can add that user to the `docker` group "
            "or set up rootless Docker, and then restart the Host.",
        )
    return BrowserError(
        "no_docker",
        f"No Docker engine answers ({error}). A Human can install or start Docker, or correct "
        "DOCKER_HOST or the Docker context.",
    )


@contextmanager
def unless(*statuses: int) -> Iterator[None]:
    """Ignores the given answers of the engine: 404 is "no such thing", 409 "not in that state"."""
    try:
        yield
    except OSError as error:
        if getattr(error, "status_code", None) not in statuses:
            raise


def is_remote(client: Client) -> bool:
    return client.api.base_url != "http+docker://localhost"


def find(collection: Any, name: str) -> Any:
    with unless(404):
        return collection.get(name)
    return None


def owned(collection: Any, identity: str) -> Any:
    """The container, volume or network of an identity, or None. A foreign one is refused."""
    name = resource_name(identity)
    resource = find(collection, name)
    if resource and labels(resource).get(OWNER_LABEL) != identity:
        raise BrowserError(
            "foreign_resource",
            f"The Docker {type(resource).__name__.lower()} {name} has this browser profile's name "
            "but not its label, so it was left alone. A Human can rename or remove it.",
        )
    return resource


def labels(resource: Any) -> dict[str, str]:
    return resource.attrs.get("Config", resource.attrs).get("Labels") or {}
