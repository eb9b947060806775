"""The one exception that reaches a Bot."""


class BrowserError(Exception):
    """A refusal or failure: `code` is for programs, the message gives the cause and next step.

    The message may quote the page, so only `code` may go into the audit or the Host's log.
    """

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code
        self.message = message
