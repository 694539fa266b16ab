"""One set of settings for both deployments. What can be configured is listed in docs/running.md."""

import os
from pathlib import Path
from typing import Any

from redscience import data_folder, environment

HOME = data_folder.folder()
_PACKAGE = Path(__file__).parent
_ASSETS = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent  # a wheel has them inside the package

SECRET_KEY = os.environ.get("SECRET_KEY") or data_folder.secret_key()
REDIS_URL = environment.redis()
LEASE_SECONDS = 30
REPORT_SECONDS = environment.report_seconds()
_ADDRESS = environment.site_address()
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *os.environ.get("ALLOWED_HOSTS", "").replace(",", " ").split()]
if _ADDRESS:
    ALLOWED_HOSTS.append(f"[{_ADDRESS.hostname}]" if ":" in str(_ADDRESS.hostname) else str(_ADDRESS.hostname))
    CSRF_TRUSTED_ORIGINS = [f"{_ADDRESS.scheme}://{_ADDRESS.netloc}"]
TRUSTED_PROXY = environment.trusted_proxy()
# Where other computers reach the site, if that is known. `serve` finds the second for its web processes.
SHARED_ADDRESS = (os.environ.get("REDSCIENCE_URL") or os.environ.get("REDSCIENCE_LISTENS_AT", "")).rstrip("/")

DATABASES: dict[str, dict[str, Any]] = {"default": {"ENGINE": "django.db.backends.sqlite3"}}
DATABASES["default"]["NAME"] = HOME / "redscience.sqlite3"
EMAIL_BACKEND = "players.accounts.mail.ConsoleBackend"
DATABASES["default"] = environment.database() or DATABASES["default"]
globals().update(environment.email())
DATABASES["default"] |= {"CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}
if DATABASES["default"].get("ENGINE") == "django.db.backends.sqlite3":
    # It takes all of these for several processes to write without lock errors.
    DATABASES["default"]["ENGINE"] = "redscience.sqlite"
    DATABASES["default"]["OPTIONS"] = {
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL; PRAGMA journal_size_limit=67108864",
        "timeout": 60,
    }
else:
    # A worker that stalls in a transaction would hold its rows for ever. The server ends it as its lease runs out.
    _OPTIONS = DATABASES["default"].setdefault("OPTIONS", {})
    _OPTIONS["options"] = f"-c idle_in_transaction_session_timeout={LEASE_SECONDS}s {_OPTIONS.get('options', '')}"
    _OPTIONS.setdefault("connect_timeout", 10)
    _OPTIONS |= {"server_side_binding": True, "prepare_threshold": 2}  # or planning is half the server's work
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
DEFAULT_FROM_EMAIL = os.environ.get("EMAIL_FROM", "redscience@localhost")

INSTALLED_APPS = [
    "redscience",
    "curriculum",
    "curriculum.lab",
    "tournaments",
    "tournaments.report",
    "tournaments.review",
    "players",
    "players.remote",
    "games",
    "common",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django_ace",  # only for its copy of Ace, the editor of game files
    "django_htmx",
    "rest_framework",
    "drf_spectacular",
    "drf_spectacular_sidecar",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "redscience.middleware.request_log.logged",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "redscience.middleware.revisits.revisits",
    "redscience.middleware.form_owners.FormOwnerMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "players.guests.middleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "redscience.middleware.submissions.OnceMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "redscience.middleware.preparing.PreparingMiddleware",
]

# The full deployment insists on HTTPS, unless its address says otherwise.
if _ADDRESS.scheme == "https" if _ADDRESS else DATABASES["default"]["ENGINE"].endswith("postgresql"):
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_HSTS_SECONDS = 30 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
    TRUSTED_PROXY = TRUSTED_PROXY or "127.0.0.1"
    MIDDLEWARE[:1] = [
        "redscience.middleware.loopback.pass_as_secure",
        MIDDLEWARE[0],
        "redscience.middleware.loopback.restore_scheme",
    ]

MIDDLEWARE.insert(0, "redscience.middleware.problems.ProblemMiddleware")

ROOT_URLCONF = "redscience.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": ["common.web.tags", "tournaments.tags", "curriculum.tags"],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "redscience.middleware.form_tokens.context",
                "redscience.pages.manual.parts.context",
            ],
        },
    }
]
STATIC_URL = "/static/"
MANUAL = _ASSETS / "docs"
STATICFILES_DIRS = [_ASSETS / "static", ("manual", MANUAL)]
WHITENOISE_USE_FINDERS = True  # so that nothing has to be collected first

AUTH_USER_MODEL = "players.Account"
AUTHENTICATION_BACKENDS = ["players.sessions.Accounts"]
LOGIN_URL = "sign-in"
CSRF_FAILURE_VIEW = "redscience.middleware.form_owners.csrf_failure"
SESSION_ENGINE = "players.sessions"
SESSION_COOKIE_AGE = 90 * 24 * 3600
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'self'"],
        "base-uri": ["'none'"],
        "form-action": ["'self'"],
        "frame-ancestors": ["'none'"],
    }
}

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["redscience.api.policies.BearerToken"],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticatedOrReadOnly"],
    "DEFAULT_PARSER_CLASSES": ["rest_framework.parsers.JSONParser"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_THROTTLE_CLASSES": ["redscience.api.policies.Requests"],
    "DEFAULT_SCHEMA_CLASS": "redscience.api.schema.Schema",
    "EXCEPTION_HANDLER": "redscience.api.policies.handle_error",
    "NUM_PROXIES": 0,  # the server has put the real address in its place
    "URL_FORMAT_OVERRIDE": None,
}
SPECTACULAR_SETTINGS = {
    "TITLE": "redscience API",
    "DESCRIPTION": "Anyone may read. To write, make a token on your account page and send it as a Bearer token.",
    "VERSION": "1",
    "SERVE_INCLUDE_SCHEMA": False,
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "/static/logo.svg",
    "SWAGGER_UI_SETTINGS": {"validatorUrl": None, "deepLinking": True},
    "COMPONENT_SPLIT_PATCH": False,
}
CACHES = {"default": {"BACKEND": "django.core.cache.backends.filebased.FileBasedCache", "LOCATION": HOME / "searches"}}

USE_I18N = False
TIME_ZONE = "UTC"
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        **{package: {"level": environment.log_level()} for package in ("redscience", "common")},
        "django": {"handlers": [], "level": "ERROR"},
        "waitress.queue": {"level": "ERROR"},
    },
}
