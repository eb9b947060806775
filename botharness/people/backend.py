"""Django's permissions, which only the admin site asks about, follow from the three groups."""

from typing import Any

from django.contrib.auth.backends import ModelBackend
from django.contrib.auth.models import User

from browser_plugin.web.roles import Role, roles_of


class GroupBackend(ModelBackend):
    def has_perm(self, user_obj: Any, perm: str, obj: object = None) -> bool:
        app, _, action = perm.partition(".")
        if app == "audit" and not action.startswith("view_"):
            return False
        return self.has_module_perms(user_obj, app)

    def has_module_perms(self, user_obj: Any, app_label: str) -> bool:
        if not (isinstance(user_obj, User) and user_obj.is_active):
            return False
        # A user object lives for one request, in which the admin asks dozens of times.
        if "_roles" not in vars(user_obj):
            vars(user_obj)["_roles"] = roles_of(user_obj)
        needed = Role.AUDITOR if app_label == "audit" else Role.ADMINISTRATOR
        return needed in vars(user_obj)["_roles"]


def plain_name(typed: str) -> str:
    """Phones capitalise a name and add a space after it."""
    return User.normalize_username(typed).strip().lower()
