"""Python's garbage collector, while a command starts."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def without_collecting() -> Iterator[None]:
    """Importing makes many objects and no garbage, and looking for it takes a fifth of the time."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()  # Or every full collection walks all the imported code.
        gc.enable()
