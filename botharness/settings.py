"""Django settings. Only BOTHARNESS_* variables are read: users run this beside their own projects.

What follows from `public_url` is set by `botharness.address`, as that value is in the database.
"""

import hashlib
import os
from datetime import timedelta
from pathlib import Path
from typing import Any

import dj_database_url
import django_stubs_ext
from django.core.exceptions import ImproperlyConfigured

from botharness import home

django_stubs_ext.monkeypatch()

HOME = home.prepare()
SECRET_KEY = home.secret_key(HOME)
DEBUG = False
ALLOWED_HOSTS = ["127.0.0.1", "localhost", "[::1]"]
REDIS_URL = os.environ.get("BOTHARNESS_REDIS_URL", "").strip()

INSTALLED_APPS = [
    "botharness",
    "browser_plugin",
    "audit",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django_htmx",
    "axes",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "botharness.middleware.BrowserPolicyMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "botharness.middleware.RoleMiddleware",
    "axes.middleware.AxesMiddleware",
]
ROOT_URLCONF = "botharness.urls"
ASGI_APPLICATION = "botharness.asgi.application"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
TIME_ZONE = "UTC"
USE_I18N = False
STATIC_URL = "/static/"

# The wheel carries the checkout's templates/ inside this package.
_PACKAGED = Path(__file__).parent / "templates"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_PACKAGED if _PACKAGED.is_dir() else _PACKAGED.parents[1] / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]


def _database(variable: str, file: str) -> dict[str, Any]:
    if url := os.environ.get(variable, "").strip():
        try:
            database: dict[str, Any] = dict(dj_database_url.parse(url, conn_health_checks=True))
        except ValueError:  # Its message may repeat the password.
            form = "postgres://USER:PASSWORD@HOST/NAME, with special characters %-encoded"
            raise ImproperlyConfigured(f"{variable} must look like {form}.") from None
        if "postgresql" in database["ENGINE"]:
            # A server that has gone silent would otherwise hold each request for two minutes.
            database.setdefault("OPTIONS", {}).setdefault("connect_timeout", 5)
        return database
    return {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": HOME / file,
        "OPTIONS": {
            "transaction_mode": "IMMEDIATE",
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL",
        },
    }


DATABASES = {
    "default": _database("BOTHARNESS_DATABASE_URL", "botharness.db"),
    "audit": _database("BOTHARNESS_AUDIT_DATABASE_URL", "logs.db"),
}
DATABASE_ROUTERS = ["audit.router.AuditRouter"]

# Cookies ignore the port, and a Redis may be shared: the name tells installations apart.
INSTALLATION = "botharness_" + hashlib.sha256(f"name:{SECRET_KEY}".encode()).hexdigest()[:8]

# By default a page left open for a day would silently leave its group.
_LAYER: dict[str, Any] = {"group_expiry": int(timedelta(days=90).total_seconds())}
CHANNEL_LAYERS = {"default": {"BACKEND": "channels.layers.InMemoryChannelLayer", "CONFIG": _LAYER}}
if REDIS_URL:
    CHANNEL_LAYERS["default"]["BACKEND"] = "channels_redis.core.RedisChannelLayer"
    # redis-py's default socket timeout would crash idle consumers.
    _LAYER.update(hosts=[{"address": REDIS_URL, "socket_timeout": None}], prefix=INSTALLATION)

SESSION_COOKIE_NAME = f"{INSTALLATION}_session"
CSRF_COOKIE_NAME = f"{INSTALLATION}_csrf"
CSRF_COOKIE_HTTPONLY = True
LANGUAGE_COOKIE_NAME = f"{INSTALLATION}_language"
MESSAGE_STORAGE = "django.contrib.messages.storage.session.SessionStorage"

LOGIN_URL = "sign_in"
LOGIN_REDIRECT_URL = "home"
LOGOUT_REDIRECT_URL = "sign_in"
AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "botharness.people.backend.GroupBackend",
]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]

AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_HANDLER = "botharness.people.throttle.Handler"
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"], "ip_address", "username"]
AXES_USERNAME_CALLABLE = "botharness.people.throttle.attempted_name"
AXES_CLIENT_IP_CALLABLE = "botharness.people.throttle.visitor_address"
AXES_RESET_ON_SUCCESS = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_LOCKOUT_TEMPLATE = "people/locked_out.html"
AXES_DISABLE_ACCESS_LOG = True
AXES_ENABLE_ADMIN = False

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"()": "botharness.log.SecretlessFormatter"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        **{name: {"level": "INFO"} for name in ("botharness", "browser_plugin", "audit")},
        "django": {"handlers": [], "level": "WARNING"},
        # These two repeat what a visitor sent: a path, or a password typed as a name.
        "django.request": {"level": "ERROR"},
        "axes": {"level": "ERROR"},
    },
}
