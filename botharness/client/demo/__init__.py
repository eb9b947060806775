"""A scripted Bot and its practice site."""

from botharness.client.demo.script import play

__all__ = ["play"]
