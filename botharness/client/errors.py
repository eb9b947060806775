class ClientError(Exception):
    """A request that got no result. A tool's own failure is a `Result`, not this.

    `code` is for programs; the message gives the cause and the next step.
    """

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code
        self.message = message
