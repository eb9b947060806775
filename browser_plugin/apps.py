from django.apps import AppConfig


class BrowserPluginConfig(AppConfig):
    name = "browser_plugin"
    verbose_name = "Bots and browsers"
    default_auto_field = "django.db.models.BigAutoField"
