from django.contrib import admin
from django.contrib.auth import admin as auth_admin  # noqa: F401 (registers what is removed below)
from django.contrib.auth.models import Group, User

# People are managed on their own page, where each change is audited.
admin.site.unregister([User, Group])
admin.site.site_header = admin.site.site_title = "BotHarness"
