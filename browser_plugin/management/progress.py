import sys


def show_progress(step: str, percent: int) -> None:
    """One line that is rewritten on a terminal, and a line for each figure in a log."""
    rewrite = sys.stderr.isatty() and percent < 100
    print(f"{step}: {percent}%", end="\r" if rewrite else "\n", file=sys.stderr, flush=True)
