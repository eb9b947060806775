from django.urls import URLPattern, URLResolver, include, path

from browser_plugin.web import bots, dm, entry, files
from browser_plugin.web.bot_api import urls as bot_api
from browser_plugin.web.desktop import urls as desktop
from browser_plugin.web.live import ChangesConsumer
from browser_plugin.web.settings_page import settings_page
from browser_plugin.web.targets import urls as targets
from browser_plugin.web.viewer import urls as viewer

PARTS = [bot_api, targets, viewer, desktop]

_of_a_bot = [
    path("", bots.bot_page, name="bot"),
    path("token/", bots.rotate_token, name="bot_token"),
    path("export/", bots.export_bot, name="bot_export"),
    path("delete/", bots.delete_bot, name="bot_delete"),
    path("messages/", dm.conversation, name="bot_messages"),
    path("entry/", entry.entry, name="bot_entry"),
    path("preview/", entry.preview, name="bot_preview"),
    path("access/", entry.set_access, name="bot_access"),
    path("profile/", entry.set_profile, name="bot_profile"),
    path("pause/", entry.pause, name="bot_pause"),
    path("resume/", entry.resume, name="bot_resume"),
    path("stop/", entry.stop, name="bot_stop"),
    path("front/", entry.bring_to_front, name="bot_front"),
    path("end-session/", entry.end_session, name="bot_end_session"),
    path("folders/", entry.share_folder, name="bot_folders"),
    path("files/", files.listing, name="bot_files"),
    path("files/<path:relative>", files.download, name="bot_file"),
]

urlpatterns: list[URLPattern | URLResolver] = [
    path("", bots.home, name="home"),
    path("bot-list/", bots.bot_list, name="bot_list"),
    path("new-bot/", bots.new_bot, name="new_bot"),
    path("import-bot/", bots.import_bot, name="import_bot"),
    path("bots/<slug:name>/", include(_of_a_bot)),
    path("cards/<int:pk>/", dm.answer_card, name="card"),
    path("rules/<int:pk>/revoke/", entry.revoke_rule, name="revoke_rule"),
    path("folders/<int:pk>/unshare/", entry.unshare_folder, name="unshare_folder"),
    path("settings/", settings_page, name="settings"),
    *(pattern for part in PARTS for pattern in part.urlpatterns),
]
websocket_urlpatterns = [
    path("ws/changes/", ChangesConsumer.as_asgi()),
    *(pattern for part in PARTS for pattern in part.websocket_urlpatterns),
]
