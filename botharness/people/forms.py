from typing import Any

from django import forms
from django.contrib.auth import password_validation
from django.contrib.auth.forms import AuthenticationForm
from django.contrib.auth.models import User
from django.contrib.auth.validators import UnicodeUsernameValidator

from botharness.people.backend import plain_name
from browser_plugin.web.roles import Role

GROUP_CHOICES = [
    (Role.ADMINISTRATOR, "Administrators: settings, people and tokens, and all that others may do"),
    (Role.OPERATOR, "Operators: talk to Bots, approve, pause and drive"),
    (Role.AUDITOR, "Auditors: read the audit, and nothing else"),
]


def _groups_field() -> forms.MultipleChoiceField:
    return forms.MultipleChoiceField(
        choices=GROUP_CHOICES,
        widget=forms.CheckboxSelectMultiple,
        initial=[Role.OPERATOR],
        error_messages={"required": "Choose at least one group."},
    )


def _password_field(label: str, autocomplete: str, **options: Any) -> forms.CharField:
    widget = forms.PasswordInput({"autocomplete": autocomplete})
    return forms.CharField(label=label, strip=False, max_length=1000, widget=widget, **options)


class SignInForm(AuthenticationForm):
    error_messages = {
        **AuthenticationForm.error_messages,
        "invalid_login": "That name and password do not match an active account.",
    }

    def clean_username(self) -> str:
        name = plain_name(self.cleaned_data["username"])
        known = User.objects.filter(username__iexact=name).order_by("pk").first()
        return known.username if known else name


class NewPersonForm(forms.Form):
    username = forms.CharField(
        label="Name",
        max_length=150,
        validators=[UnicodeUsernameValidator()],
        widget=forms.TextInput({"autocomplete": "off", "autocapitalize": "none"}),
    )
    password = _password_field(
        "Password",
        "new-password",
        required=False,
        help_text="Leave it empty to get a sign-in link, and let them choose their own.",
    )
    groups = _groups_field()

    def clean_username(self) -> str:
        name = plain_name(self.cleaned_data["username"])
        if User.objects.filter(username__iexact=name).exists():
            raise forms.ValidationError("Someone has that name already. Choose another.")
        return name

    def clean_password(self) -> str | None:
        if password := self.cleaned_data["password"]:
            user = User(username=self.cleaned_data.get("username", ""))
            password_validation.validate_password(password, user)
        return password or None


class PersonForm(forms.Form):
    groups = _groups_field()
    active = forms.BooleanField(
        required=False,
        help_text="Turning this off signs them out at once, everywhere.",
        widget=forms.CheckboxInput({"role": "switch"}),
    )


class PasswordForm(forms.Form):
    current = _password_field("Current password", "current-password")
    password = _password_field("New password", "new-password", help_text="8 characters or more.")
    again = _password_field("New password again", "new-password")

    def __init__(self, user: User, data: Any = None, *, ask_current: bool) -> None:
        super().__init__(data)
        self.user = user
        if not ask_current:
            del self.fields["current"]

    def clean_current(self) -> None:
        if not self.user.check_password(self.cleaned_data["current"]):
            raise forms.ValidationError("That is not your current password.")

    def clean_password(self) -> str:
        password: str = self.cleaned_data["password"]
        password_validation.validate_password(password, self.user)
        return password

    def clean_again(self) -> None:
        if self.cleaned_data.get("password") not in (None, self.cleaned_data["again"]):
            raise forms.ValidationError("The two passwords differ. Type them again.")
