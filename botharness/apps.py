from django.apps import AppConfig
from django.db.models.signals import post_save


class BotHarnessConfig(AppConfig):
    name = "botharness"

    def ready(self) -> None:
        from botharness import address

        post_save.connect(address.follow, sender="browser_plugin.Installation")
