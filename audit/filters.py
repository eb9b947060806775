"""The one filter behind the list and its export."""

from datetime import date, datetime, time
from typing import Any

from django import forms
from django.utils import timezone

from audit import ids, queries
from audit.models import Kind, Row
from audit.queries import Selection
from audit.redaction import redact_url

_LISTED = ("bot", "root_role", "tool", "outcome", "actor")
_DATE = forms.DateInput({"type": "date"})


class Paging(forms.Form):
    before = forms.IntegerField(required=False, min_value=0, max_value=ids.END)
    after = forms.IntegerField(required=False, min_value=0, max_value=ids.END)


class RowFilter(forms.Form):
    bot = forms.CharField(required=False, widget=forms.Select)
    session = forms.CharField(required=False)
    root_role = forms.CharField(required=False, widget=forms.Select)
    tool = forms.CharField(required=False, widget=forms.Select, label="Tool or event")
    outcome = forms.CharField(required=False, widget=forms.Select)
    site = forms.CharField(required=False, widget=forms.TextInput({"placeholder": "example.com"}))
    actor = forms.CharField(required=False, widget=forms.Select, label="Human")
    kind = forms.ChoiceField(required=False, choices=[("", "All"), *Kind.choices])
    since = forms.DateField(required=False, widget=_DATE, label="From")
    until = forms.DateField(required=False, widget=_DATE, label="To")

    def __init__(self, data: Any) -> None:
        super().__init__(data, label_suffix="")

    def clean_site(self) -> str:
        """Takes a pasted address too."""
        typed: str = self.cleaned_data["site"]
        return redact_url(typed if "://" in typed else f"http://{typed}").site or typed

    def offer_choices(self) -> None:
        for name in _LISTED:
            values = {*queries.choices(name), self.cleaned_data.get(name, "")} - {""}
            self.fields[name].widget.choices = [("", "All"), *((v, v) for v in sorted(values))]

    def selection(self) -> Selection:
        if not self.is_valid():
            return Selection(Row.objects.none())
        values = {name: value for name, value in self.cleaned_data.items() if value}
        since, until = values.pop("since", date.min), values.pop("until", date.max)
        period = Selection(after=_id_at(since, time.min) - 1, before=_id_at(until, time.max))
        return period.where(**values)


def _id_at(day: date, moment: time) -> int:
    return ids.first_at(datetime.combine(day, moment, timezone.get_current_timezone()))
