#!/usr/bin/env python
"""Django's usual entry point, and the same program as the `botharness` command."""

from botharness.cli import main

if __name__ == "__main__":
    main()
