from django.urls import URLPattern, path, re_path

from browser_plugin.web.desktop.consumer import DesktopConsumer
from browser_plugin.web.desktop.proxy import FilesProxy, StreamProxy

_TICKETED = r"^desktop/(?P<ticket>[^/]+)/(?P<path>.*)$"

urlpatterns: list[URLPattern] = []
#: Served ahead of Django, whose cookies, headers and log have no place near a container's files.
consumer_urlpatterns = [re_path(_TICKETED, FilesProxy.as_asgi())]
websocket_urlpatterns = [
    path("ws/desktop/<slug:name>/", DesktopConsumer.as_asgi()),
    re_path(_TICKETED, StreamProxy.as_asgi()),
]
