"""Coming in, going out, and one's own password."""

import threading

from django.conf import settings
from django.contrib import auth, messages
from django.contrib.auth.views import LoginView
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_GET, require_http_methods, require_POST

from audit import log
from botharness.models import SignInLink
from botharness.people import accounts, links, throttle
from botharness.people.forms import PasswordForm, SignInForm
from browser_plugin.web import sockets
from browser_plugin.web.roles import HumanRequest, Role, requires

#: In the session of someone who came in by a link, perhaps because they lost their password.
BY_LINK = "by_link"
#: The link that this session came in by, which is no news to it.
OWN_LINK = "own_link"

#: A guess is counted only once it has failed, so simultaneous ones would all be tried.
_one_guess = threading.Lock()
_password_view = LoginView.as_view(
    template_name="people/sign_in.html",
    authentication_form=SignInForm,
    extra_context={"any_password": accounts.any_password},
)


@requires(Role.ANYONE)
@require_http_methods(["GET", "HEAD", "POST"])  # Django's view takes PUT as POST.
@ensure_csrf_cookie
def sign_in(request: HttpRequest) -> HttpResponseBase:
    if request.method != "POST":
        return _password_view(request)
    with _one_guess:
        response = _password_view(request)
    if response.status_code == 302:
        log.decision("sign_in", actor=request.user.get_username())
    else:
        throttle.record_refusal("sign_in")
    return response


@requires(Role.ANYONE)
@require_GET
def use_link(request: HttpRequest, token: str) -> HttpResponse:
    if not (link := links.use(token)):
        return render(request, "people/link_refused.html", status=403)
    auth.login(request, link.user, backend=settings.AUTHENTICATION_BACKENDS[-1])
    request.session[BY_LINK] = True
    request.session[OWN_LINK] = link.pk
    return redirect("home" if link.made_by in links.FROM_A_SHELL else "account")


@requires(Role.HUMAN)
@require_POST
def sign_out(request: HumanRequest) -> HttpResponse:
    key = request.session.session_key
    log.decision("sign_out", actor=request.user.username)
    auth.logout(request)
    sockets.revoke_where(lambda socket: socket.session_key == key)
    return redirect("sign_in")


@requires(Role.HUMAN)
def account(request: HumanRequest) -> HttpResponse:
    user = request.user
    ask_current = user.has_usable_password() and not request.session.get(BY_LINK)
    form = PasswordForm(user, request.POST or None, ask_current=ask_current)
    if not form.is_valid():
        return render(request, "people/account.html", {"form": form})
    accounts.set_password(user, form.cleaned_data["password"], actor=user.username)
    auth.update_session_auth_hash(request, user)
    request.session.pop(BY_LINK, None)
    messages.success(request, "Your password is set. Your other sign-ins have ended.")
    return redirect("account")


def news_for(request: HumanRequest) -> QuerySet[SignInLink]:
    """The sign-in links that this Human has not heard of."""
    return links.unseen(request.user).exclude(pk=request.session.get(OWN_LINK, 0))


@requires(Role.HUMAN)
def notices(request: HumanRequest) -> HttpResponse:
    """Posting dismisses what the page showed, and nothing that happened since."""
    if request.method == "POST":
        shown = request.POST.getlist("seen")
        for link in news_for(request):
            if link.state in shown:
                link.seen_by.add(request.user)
    return render(request, "people/_notices.html")
