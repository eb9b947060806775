"""The Bot's side of BotHarness Browser. It imports no Django."""

from botharness.client.client import Client
from botharness.client.connection import Notification
from botharness.client.errors import ClientError
from botharness.client.result import Control, Result

__all__ = ["Client", "ClientError", "Control", "Notification", "Result"]
