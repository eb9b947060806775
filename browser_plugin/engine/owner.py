"""A Bot, as far as the engine knows it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count, islice, product
from pathlib import Path
from string import ascii_lowercase


def _prefixes() -> Iterator[str]:
    words = (
        "".join(letters) for size in count(1) for letters in product(ascii_lowercase, repeat=size)
    )
    return islice(words, ascii_lowercase.index("e"), None)


@dataclass(eq=False)
class Owner:
    """Keep one for each Bot while the Host runs: it outlives browsers, so no ref is used twice."""

    name: str
    files: Path
    #: While true, prompts that only a Human may answer (HTTP sign-in) are held open for them.
    human_driving: bool = False
    ref_prefixes: Iterator[str] = field(default_factory=_prefixes, repr=False)
    tab_numbers: Iterator[int] = field(default_factory=lambda: count(1), repr=False)
