from django.urls import path
from django.views.generic import RedirectView

from botharness.people import managing, signing_in
from browser_plugin.web.roles import Role, requires

_to_account = requires(Role.HUMAN)(RedirectView.as_view(pattern_name="account"))

urlpatterns = [
    path("sign-in/", signing_in.sign_in, name="sign_in"),
    path("sign-in/<str:token>/", signing_in.use_link, name="use_link"),
    path("sign-out/", signing_in.sign_out, name="sign_out"),
    path("account/", signing_in.account, name="account"),
    path("notices/", signing_in.notices, name="notices"),
    path("people/", managing.people, name="people"),
    path("people/<int:pk>/", managing.person, name="person"),
    path("people/<int:pk>/link/", managing.new_link, name="person_link"),
    path("people/<int:pk>/delete/", managing.delete, name="person_delete"),
    # These hide the admin site's own, so that there is one way in and one way out.
    path("admin/login/", signing_in.sign_in),
    path("admin/logout/", signing_in.sign_out),
    path("admin/password_change/", _to_account),
]
