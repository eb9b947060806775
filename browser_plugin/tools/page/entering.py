"""Tools that enter text, values and files."""

from typing import Any

from pydantic import BaseModel, ConfigDict, Field, field_validator

from browser_plugin.engine import forms, keyboard, keys, uploads
from browser_plugin.engine.acting import act
from browser_plugin.tools import file_rules
from browser_plugin.tools.page.arguments import Paths, Ref, Text
from browser_plugin.tools.tool import Call, Result, Tool


class Type(Tool):
    """Replace a field's text by typing; empty text clears it."""

    name = "browser_type"
    audited = ("submit",)
    counted = ("text",)

    ref: Ref
    text: Text
    submit: bool = Field(False, description="Then press Enter")

    async def run(self, call: Call) -> Result:
        what = (self.ref, self.text, self.submit)
        return Result(await act(call.seat, lambda step: forms.type_text(step, *what)))


class Entry(BaseModel):
    model_config = ConfigDict(extra="forbid")

    ref: Ref
    value: bool | Text | list[str]


class Fill(Tool):
    """Set several fields in order: text, select (a label; a list if multiple), checkbox and radio
    (true or false), date (2027-01-31), time (13:45), range. Stops at the first that fails."""

    name = "browser_fill"

    fields: list[Entry] = Field(min_length=1, max_length=200)

    def summary(self) -> dict[str, Any]:
        texts = [field.value for field in self.fields if isinstance(field.value, str)]
        return {"fields": len(self.fields), "text_chars": sum(map(len, texts))}

    async def run(self, call: Call) -> Result:
        fields = [(field.ref, field.value) for field in self.fields]
        return Result(await act(call.seat, lambda step: forms.fill(step, fields)))


class PressKey(Tool):
    """Press a key or chord where the focus is: Enter, Escape, ArrowDown, Control+A."""

    name = "browser_press_key"

    key: str = Field(min_length=1, max_length=60)

    @field_validator("key")
    @classmethod
    def _is_a_key(cls, chord: str) -> str:
        keys.parse(chord)
        return chord

    def summary(self) -> dict[str, Any]:
        modifiers, key = keys.parse(self.key)
        # With any modifier a printable key may still be text: AltGr and Option type letters.
        printable = len(key.key) == 1
        names = [one.key for one in (*modifiers, key) if len(one.key) > 1]
        if printable:
            names = [name for name in names if name != "Shift"]
        return ({"key": "+".join(names)} if names else {}) | (
            {"text_chars": 1} if printable else {}
        )

    async def run(self, call: Call) -> Result:
        return Result(await act(call.seat, lambda step: keyboard.press_key(step, self.key)))


class Upload(Tool):
    """Attach files from your folder or a shared one. It never submits."""

    name = "browser_upload"

    path: Paths
    ref: Ref | None = Field(None, description="The file input, or the button that opens it")

    async def run(self, call: Call) -> Result:
        paths = [await call.uploadable(name) for name in self.path]
        files = [file_rules.facts(path, path.stat().st_size) for path in paths]
        chooser = call.seat.current().chooser
        told = await act(call.seat, lambda step: uploads.upload(step, paths, self.ref, chooser))
        return Result(told, audit={"files": files})
