"""`botharness mcp`: an MCP server on standard input and output, for one session of one Bot."""

import argparse
import gc
import os
import sys

import pydantic
import uvloop


def main() -> None:
    argparse.ArgumentParser(
        prog="botharness mcp",
        description="An MCP server on standard input and output, for an agent to start. It reads "
        "BOTHARNESS_TOKEN, BOTHARNESS_URL, BOTHARNESS_ROLE and BOTHARNESS_LABEL.",
    ).parse_args(sys.argv[2:])
    # The SDK defines hundreds of models, of which a bridge uses a dozen. Building each on first
    # use cuts start-up time and memory, and every agent runs a bridge of its own.
    pydantic.BaseModel.model_config["defer_build"] = True
    gc.disable()
    from botharness.client.mcp_server import serve

    gc.freeze()
    gc.enable()
    uvloop.run(serve(os.environ))
