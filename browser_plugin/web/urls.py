from browser_plugin.web.bot_api import urls as bot_api

urlpatterns = [*bot_api.urlpatterns]
websocket_urlpatterns = [*bot_api.websocket_urlpatterns]
