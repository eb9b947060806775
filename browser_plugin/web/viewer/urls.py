from django.urls import path

from browser_plugin.web.viewer.consumer import ViewerConsumer
from browser_plugin.web.viewer.demo import start_demo

urlpatterns = [path("demo/", start_demo, name="demo")]
websocket_urlpatterns = [path("ws/viewer/<slug:name>/", ViewerConsumer.as_asgi())]
