from django.urls import path

from browser_plugin.web.bot_api.consumer import BotConsumer
from browser_plugin.web.bot_api.files import files

urlpatterns = [
    path("api/files/", files, name="bot_api_files"),
    path("api/files/<path:path>", files, name="bot_api_file"),
]
websocket_urlpatterns = [path("ws/bot/", BotConsumer.as_asgi())]
