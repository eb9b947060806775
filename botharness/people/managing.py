"""The People pages, where administrators manage the others."""

from django.contrib import messages
from django.contrib.auth.models import User
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from botharness.models import SignInLink
from botharness.people import accounts, links, throttle
from botharness.people.forms import NewPersonForm, PersonForm
from browser_plugin import host
from browser_plugin.web.roles import HumanRequest, Role, requires


@requires(Role.ADMINISTRATOR)
def people(request: HumanRequest) -> HttpResponse:
    form = NewPersonForm(request.POST or None)
    if form.is_valid():
        name, groups, password = (form.cleaned_data[k] for k in ("username", "groups", "password"))
        user = accounts.add(name, groups, password=password, actor=request.user.username)
        if not password:
            return _with_new_link(request, user)
        messages.success(request, f"{name} can now sign in.")
        return redirect("people")
    context = {
        "form": form,
        "people": User.objects.order_by("username").prefetch_related("groups"),
        "links": SignInLink.objects.select_related("user").order_by("-pk")[:10],
    }
    return render(request, "people/people.html", context)


@requires(Role.ADMINISTRATOR)
def person(request: HumanRequest, pk: int) -> HttpResponse:
    user = get_object_or_404(User, pk=pk)
    form = _form(user, request.POST or None)
    if form.is_valid():
        groups, active = form.cleaned_data["groups"], form.cleaned_data["active"]
        try:
            accounts.change(user, groups, active=active, actor=request.user.username)
        except accounts.LastAdministrator as error:
            form.add_error(None, str(error))
        else:
            messages.success(request, f"{user} is saved.")
            return redirect("people")
    return render(request, "people/person.html", {"person": user, "form": form})


@requires(Role.ADMINISTRATOR)
@require_POST
def new_link(request: HumanRequest, pk: int) -> HttpResponse:
    user = get_object_or_404(User, pk=pk, is_active=True)
    throttle.unlock(user.username)
    return _with_new_link(request, user)


@requires(Role.ADMINISTRATOR)
@require_POST
def delete(request: HumanRequest, pk: int) -> HttpResponse:
    user = get_object_or_404(User, pk=pk)
    try:
        accounts.delete(user, actor=request.user.username)
    except accounts.LastAdministrator as error:
        messages.error(request, str(error))
    else:
        messages.success(request, f"{user} is deleted. Their rows stay in the audit.")
    return redirect("people")


def _form(user: User, data: object = None) -> PersonForm:
    groups = list(user.groups.values_list("name", flat=True))
    return PersonForm(data, initial={"groups": groups, "active": user.is_active})  # type: ignore[arg-type]


def _with_new_link(request: HumanRequest, user: User) -> HttpResponse:
    link = host.current().base_url + links.make(user, actor=request.user.username)
    context = {"person": user, "form": _form(user), "link": link}
    return render(request, "people/person.html", context)
