from django.urls import URLPattern, path

from browser_plugin.web.targets import views

urlpatterns = [
    path("settings/targets/target/", views.target, name="target"),
    path("settings/targets/switch/", views.switch, name="target_switch"),
    path("settings/targets/image/", views.image_state, name="image"),
    path("settings/targets/image/pull/", views.pull, name="image_pull"),
    path("settings/targets/profiles/", views.profiles, name="profile_data"),
    path("settings/targets/profiles/<str:name>/delete/", views.delete, name="profile_delete"),
    path("settings/targets/profiles/<str:name>/adopt/", views.adopt, name="profile_adopt"),
]
websocket_urlpatterns: list[URLPattern] = []
