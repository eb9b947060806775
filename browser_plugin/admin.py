"""Django admin for the models. It changes nothing itself: each button runs an action."""

from collections.abc import Awaitable, Callable, Iterable
from typing import Any, TypeVar

from asgiref.sync import async_to_sync
from django.contrib import admin, messages
from django.db.models import Model, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from browser_plugin.actions import approvals, bots, control, folders
from browser_plugin.actions.base import ActionError
from browser_plugin.models import (
    Approval,
    ApprovalRule,
    BrowserProfile,
    Installation,
    Message,
    PersonaBot,
    Session,
    SharedFolder,
)

M = TypeVar("M", bound=Model)


def button(name: str, label: str, change: Callable[..., Awaitable[object]]) -> Any:
    """An admin action that runs `change(row, actor=...)` on each selected row."""

    async def one(row: Model, request: HttpRequest) -> None:
        await change(row, actor=request.user)

    @admin.action(description=label, permissions=["act"])
    def run(_: object, request: HttpRequest, rows: Iterable[Model]) -> None:
        for row in rows:
            try:
                async_to_sync(one)(row, request)
            except ActionError as error:
                messages.error(request, f"{row}: {error}")
            else:
                messages.success(request, f"{row}: done.")

    run.__name__ = name
    return run


class ThroughActions(admin.ModelAdmin[M]):
    """A form's save would leave the running Host with stale authority, so there are no forms."""

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: M | None = None) -> bool:
        return False

    has_delete_permission = has_change_permission

    def has_act_permission(self, request: HttpRequest) -> bool:
        return super().has_change_permission(request)


@admin.register(PersonaBot)
class BotAdmin(ThroughActions[PersonaBot]):
    list_display = ["name", "access", "profile", "created_at"]
    list_filter = ["access", "profile"]
    search_fields = ["name"]
    actions = [
        button(
            "access_on", "Turn Access on", lambda b, actor: bots.set_access(b, True, actor=actor)
        ),
        button(
            "access_off", "Turn Access off", lambda b, actor: bots.set_access(b, False, actor=actor)
        ),
        button("pause", "Pause", control.pause),
        button("resume", "Resume", control.resume),
    ]


@admin.register(Session)
class SessionAdmin(ThroughActions[Session]):
    list_display = ["id", "bot", "root_role", "label", "opened_at", "ended_at"]
    list_filter = ["root_role", "bot"]
    search_fields = ["id", "bot__name"]
    ordering = ["-opened_at"]
    actions = [
        button("end", "End", lambda s, actor: control.end_session(s.bot, s.id, actor=actor)),
    ]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Session]:
        # The action reads `bot` on the Host's loop, where no query may run.
        return super().get_queryset(request).select_related("bot")


@admin.register(Approval)
class ApprovalAdmin(ThroughActions[Approval]):
    list_display = ["id", "bot", "kind", "target", "profile", "state", "decided_by", "created_at"]
    list_filter = ["state", "kind", "bot"]


@admin.register(ApprovalRule)
class RuleAdmin(ThroughActions[ApprovalRule]):
    list_display = ["bot", "target", "profile", "created_by", "created_at"]
    search_fields = ["bot__name"]
    actions = [button("revoke", "Revoke", approvals.revoke)]


@admin.register(SharedFolder)
class SharedFolderAdmin(ThroughActions[SharedFolder]):
    list_display = ["bot", "path"]
    actions = [button("unshare", "Stop sharing", folders.unshare)]


@admin.register(Message)
class MessageAdmin(ThroughActions[Message]):
    list_display = ["created_at", "bot", "sender", "author", "read"]
    list_filter = ["sender", "bot"]
    ordering = ["-pk"]


@admin.register(BrowserProfile)
class ProfileAdmin(ThroughActions[BrowserProfile]):
    pass


@admin.register(Installation)
class InstallationAdmin(ThroughActions[Installation]):
    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return redirect("/settings/")
