from django.contrib import admin
from django.urls import include, path

from botharness.people import urls as people
from browser_plugin.web import urls as web
from browser_plugin.web.desktop import urls as desktop

urlpatterns = [
    *people.urlpatterns,
    path("admin/", admin.site.urls),
    path("", include(web.urlpatterns)),
]
handler500 = "botharness.failures.server_error"
websocket_urlpatterns = web.websocket_urlpatterns
#: HTTP routes that Channels consumers answer, ahead of Django.
consumer_urlpatterns = desktop.consumer_urlpatterns
