from django import forms

from browser_plugin.models import DEFAULT_PROFILE, Installation


class NewBotForm(forms.Form):
    name = forms.CharField(
        help_text="Letters, digits, “-” and “_”.",
        widget=forms.TextInput(
            {"placeholder": "researcher", "autocomplete": "off", "autocapitalize": "none"}
        ),
    )
    profile = forms.CharField(
        label="Browser profile",
        required=False,
        initial=DEFAULT_PROFILE,
        help_text="Bots on one profile share its sign-ins. A new name makes a separate one.",
        widget=forms.TextInput({"list": "profiles", "autocapitalize": "none"}),
    )
    access = forms.BooleanField(
        label="Browser Access",
        required=False,
        help_text="Gives it the browser tools. Each session still asks you before it uses them.",
        widget=forms.CheckboxInput({"role": "switch"}),
    )


SETTINGS_SECTIONS = {
    "Approvals": ["auto_allow", "approval_wait_seconds", "reconnect_seconds"],
    "Browsers": ["idle_stop_seconds", "chrome_path", "headless"],
    "Containers": ["container_image", "container_network", "max_containers"],
}
#: It has a panel of its own, since a switch must be confirmed and can fail.
NOT_IN_THE_FORM = "target"


class SettingsForm(forms.Form):
    """Fields with the model's labels and help. The action cleans and checks what was typed."""

    def __init__(self, current: Installation, typed: dict[str, object] | None = None) -> None:
        fields = forms.fields_for_model(Installation, exclude=[NOT_IN_THE_FORM])
        self.stored = {key: str(getattr(current, key)) for key in fields}
        super().__init__(initial={key: getattr(current, key) for key in fields} | (typed or {}))
        self.fields.update(fields)
        for field in self.fields.values():
            if isinstance(field, forms.BooleanField):
                field.widget.attrs["role"] = "switch"

    def typed(self, posted: dict[str, str]) -> dict[str, object]:
        """Only what the Human changed: a page left open must not undo another's change."""
        typed: dict[str, object] = {}
        for key, field in self.fields.items():
            value = key in posted if isinstance(field, forms.BooleanField) else posted.get(key)
            if value is not None and str(value) != posted.get(f"shown-{key}"):
                typed[key] = value
        return typed

    def sections(self) -> dict[str, list[forms.BoundField]]:
        placed = {key for keys in SETTINGS_SECTIONS.values() for key in keys}
        titles = SETTINGS_SECTIONS | {"Host": [key for key in self.fields if key not in placed]}
        return {title: [self[key] for key in keys] for title, keys in titles.items()}
