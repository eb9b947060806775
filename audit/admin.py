"""Audit review: a filtered list, a session's timeline and an export, all read-only."""

from typing import Any

from django.contrib import admin
from django.core.exceptions import BadRequest, PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse, StreamingHttpResponse
from django.template.response import TemplateResponse
from django.urls import URLPattern, path
from django.utils import timezone
from django.views.decorators.http import require_safe

from audit import export, ids, log
from audit.filters import Paging, RowFilter
from audit.models import Row
from audit.queries import Timeline
from audit.redaction import storable

PAGE = 100


@admin.register(Row)
class RowAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    """The stock list counts its table and pages by offset, so this one has views of its own."""

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Row | None = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Row | None = None) -> bool:
        return False

    def get_urls(self) -> list[URLPattern]:
        """No route adds, changes or deletes."""
        routes = [
            ("", self.changelist_view, "changelist"),
            ("session/<str:session>/", self.timeline_view, "timeline"),
            ("export.<str:format>", self.export_view, "export"),
        ]
        return [
            path(route, self._guard(view), name=f"audit_row_{name}") for route, view, name in routes
        ]

    def _guard(self, view: Any) -> Any:
        @require_safe
        def guarded(request: HttpRequest, **arguments: str) -> Any:
            if not self.has_view_permission(request):
                raise PermissionDenied
            return view(request, **arguments)

        return self.admin_site.admin_view(guarded)

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        form = RowFilter(request.GET)
        rows = (
            form.selection().within(before=_position(request, "before") or ids.END).newest_first()
        )
        form.offer_choices()
        return self._page(request, "list", list(rows[: PAGE + 1]), title="Audit", form=form)

    def timeline_view(self, request: HttpRequest, session: str) -> HttpResponse:
        try:
            timeline = Timeline(storable(session))
        except Row.DoesNotExist:
            raise Http404("The audit has no row of this session.") from None
        rows = timeline.rows(_position(request, "after"), PAGE + 1)
        title = f"Session {session} of {timeline.first.bot}"
        return self._page(request, "timeline", rows, title=title, timeline=timeline)

    def export_view(self, request: HttpRequest, format: str) -> StreamingHttpResponse:
        form = RowFilter(request.GET)
        if format not in export.CONTENT_TYPES:
            raise Http404("The formats are csv and jsonl.")
        if not form.is_valid():
            raise BadRequest(form.errors.as_text())
        chosen = {name: value for name, value in form.cleaned_data.items() if value}
        log.decision("audit_exported", actor=request.user.get_username(), summary=chosen)
        name = f"audit-{timezone.localtime():%Y%m%d-%H%M%S}.{format}"
        return StreamingHttpResponse(
            export.stream(form.selection(), format),
            content_type=export.CONTENT_TYPES[format],
            headers={"Content-Disposition": f'attachment; filename="{name}"'},
        )

    def _page(
        self, request: HttpRequest, template: str, rows: list[Row], **context: Any
    ) -> HttpResponse:
        context |= {"rows": rows[:PAGE], "last_id": rows[PAGE - 1].id if rows[PAGE:] else None}
        return TemplateResponse(
            request, f"admin/audit/{template}.html", self.admin_site.each_context(request) | context
        )


def _position(request: HttpRequest, name: str) -> int:
    paging = Paging(request.GET)
    if not paging.is_valid():
        raise BadRequest(paging.errors.as_text())
    return paging.cleaned_data[name] or 0
