"""Celery's results in Redis. Loaded only when there is a Redis, as its import is slow."""

from celery.backends.redis import RedisBackend


class Polled(RedisBackend):  # type: ignore[misc]
    def on_task_call(self, producer: object, task_id: str) -> None:
        """Celery would subscribe to the result, and a subscription does not outlive a restart."""
