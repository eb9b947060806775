"""`botharness mcp`: an MCP server on standard input and output, for one session of one Bot."""

import gc
import os

import pydantic
import uvloop


def main() -> None:
    # The SDK defines hundreds of models, of which a bridge uses a dozen. Building each on first
    # use cuts start-up time and memory, and every agent runs a bridge of its own.
    pydantic.BaseModel.model_config["defer_build"] = True
    gc.disable()
    from botharness.client.mcp_server import serve

    gc.freeze()
    gc.enable()
    uvloop.run(serve(os.environ))
