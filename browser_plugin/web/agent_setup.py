"""What a Human pastes into an agent to make it this Bot."""

import json
import shlex
import sysconfig
from pathlib import Path
from typing import NamedTuple

SERVER = "botharness"
NO_TOKEN = "YOUR_BOT_TOKEN"


class Snippet(NamedTuple):
    agent: str
    where: str
    text: str


def snippets(url: str, token: str) -> list[Snippet]:
    env = {"BOTHARNESS_URL": url, "BOTHARNESS_TOKEN": token or NO_TOKEN}
    server = {"command": _command(), "args": ["mcp"], "env": env}
    flags = " \\\n  ".join(f"--env {shlex.quote(f'{name}={value}')}" for name, value in env.items())
    claude = f"claude mcp add {SERVER} \\\n  {flags} \\\n  -- {shlex.quote(_command())} mcp"
    return [
        Snippet("Claude Code", "Run this in a terminal.", claude),
        Snippet("Cursor", "Add this to ~/.cursor/mcp.json.", _entry({"type": "stdio", **server})),
        Snippet("Other", "Add this to your agent's MCP settings.", _entry(server)),
    ]


def _entry(server: object) -> str:
    return json.dumps({"mcpServers": {SERVER: server}}, indent=2)


def _command() -> str:
    """In full, since an agent's PATH seldom holds the environment that the Host runs from."""
    script = Path(sysconfig.get_path("scripts")) / "botharness"
    return str(script) if script.exists() else "botharness"
