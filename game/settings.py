import gc
import warnings
from pathlib import Path
from urllib.parse import urlsplit

import django_stubs_ext
import environ
from django.http.request import split_domain_port

from game import environment
from world.engine.beat import beat_entry

# Collect more rarely: the default takes a fifth of start-up, and a full collection stops every socket.
gc.set_threshold(20_000, 20, 50)
django_stubs_ext.monkeypatch()
env = environ.Env()
PACKAGE_DIR = Path(__file__).resolve().parent

# The game

# A system is an installed app that has a module `system`.
BUILT_IN_SYSTEMS = [
    *("artifacts", "spawns", "collectibles", "alerts", "tags"),
    *("landmarks", "traders", "hazards", "control_points", "trackers"),
]
SYSTEM_APPS = environment.system_apps(BUILT_IN_SYSTEMS)

# The limits are also database constraints: changing one needs a migration.
ARTIFACT_RESPAWN_DEFAULTS = {
    "delay_minutes": 30,
    "radius_meters": 50,
    "min_delay_minutes": 1,
    "max_delay_minutes": 1440,
    "min_radius_meters": 0,
    "max_radius_meters": 500,
    "presets": {
        "fast": {"delay_minutes": 5, "radius_meters": 20},
        "normal": {"delay_minutes": 30, "radius_meters": 50},
        "slow": {"delay_minutes": 120, "radius_meters": 100},
    },
}

# Seconds between runs, for Celery beat and the embedded loop. The systems' own tasks, such as those that
# respawn artifacts, are added from their declarations as Django starts.
TASK_SCHEDULE: dict[str, float] = {
    "world.tasks.record_tick": 2,
    "world.tasks.purge_receipts": 60,
    "world.tasks.attend_to_jobs": 10,
    "game.push.tasks.send_pushes": 2,
}

TILE_URL = env.str("ZONEKEEPER_TILE_URL", "https://tile.openstreetmap.org/{z}/{x}/{y}.png")
# Whom the maps credit for those tiles, unless they are OpenStreetMap's.
TILE_ATTRIBUTION = env.str("ZONEKEEPER_TILE_ATTRIBUTION", "")

# Pushes go to these services' hosts and their subdomains only, since a player chooses the address.
PUSH_SERVICES = env.list(
    "ZONEKEEPER_PUSH_SERVICES",
    default=["fcm.googleapis.com", "push.services.mozilla.com", "push.apple.com", "notify.windows.com"],
)
# Push services ask for a way to reach the sender: a mailto: or https: address.
PUSH_CONTACT = env.str("ZONEKEEPER_PUSH_CONTACT", "")

# Storage

DATA_DIR = environment.data_dir()
SECRET_KEY = environment.secret_key(DATA_DIR)
DATABASES = {"default": environment.database(DATA_DIR)}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
MEDIA_ROOT = DATA_DIR / "uploads"
MEDIA_URL = "/uploads/"
STORAGES = {
    "default": {"BACKEND": "world.db.whole_files.WholeFileStorage"},
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
# `serve` backs up this often while a game runs; 0 is never. With no folder named, into the data folder.
BACKUP_MINUTES = environment.backup_minutes()
BACKUP_DIR = environment.backup_dir()

# Processes

REDIS_URL = environment.redis_url()
CHANNEL_LAYERS = {
    "default": (
        {"BACKEND": "channels_redis.pubsub.RedisPubSubChannelLayer", "CONFIG": {"hosts": [REDIS_URL]}}
        if REDIS_URL
        else {"BACKEND": "channels.layers.InMemoryChannelLayer"}
    )
}
CELERY_BROKER_URL = REDIS_URL
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_BROKER_CONNECTION_RETRY_ON_STARTUP = True
CELERY_BROKER_TRANSPORT_OPTIONS = {"ack_emulation": False}
CELERY_TASK_IGNORE_RESULT = True
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
# Deadlines live in the database, so beat has nothing to remember and needs no schedule file.
CELERY_BEAT_SCHEDULER = "game.runtime.beat:Scheduler"
CELERY_BEAT_SCHEDULE = {task: beat_entry(task, seconds) for task, seconds in TASK_SCHEDULE.items()}

# How phones reach the server

PUBLIC_URL = environment.public_url()
CSRF_TRUSTED_ORIGINS = [PUBLIC_URL] if PUBLIC_URL else []
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = PUBLIC_URL.startswith("https:")
SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https") if PUBLIC_URL else None
# Not implied by the public URL: behind a proxy that sends no X-Forwarded-Proto the redirect would loop.
if environment.https_only(PUBLIC_URL):
    SECURE_SSL_REDIRECT = True
    SECURE_SSL_HOST = urlsplit(PUBLIC_URL).netloc
    # A supervisor asks each web process directly.
    SECURE_REDIRECT_EXEMPT = ["^healthz$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    # HSTS for subdomains, and preloading, which needs it, would bind hosts that Zonekeeper does not serve.
    SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]
# Whose X-Forwarded-For is believed, besides this machine's.
TRUSTED_PROXIES = environment.trusted_proxies()
# Where `serve --public` gets its certificate.
ACME_URL = env.str("ZONEKEEPER_ACME_URL", "") or "https://acme-v02.api.letsencrypt.org/directory"
# `serve` sets these three from its options.
LISTEN_HOST = ""
SERVES_HTTPS = False
LOCAL_AUTHORITY = False

# Django

DEBUG = env.bool("ZONEKEEPER_DEBUG", False)
# A laptop on a field is reached by whatever address its network gave it.
ALLOWED_HOSTS = env.list("ZONEKEEPER_ALLOWED_HOSTS", default=["*"])
if PUBLIC_URL:
    # A proxy passes on the public host, or puts the address that it connects to in its place.
    ALLOWED_HOSTS += [split_domain_port(urlsplit(PUBLIC_URL).netloc)[0], "localhost", "127.0.0.1", "[::1]"]
# The admin sends a field for each row to delete or place in a pool. One SQLite query takes 32,766 ids.
DATA_UPLOAD_MAX_NUMBER_FIELDS = 20_000
ROOT_URLCONF = "game.urls"
ASGI_APPLICATION = "game.asgi.application"

# The features that every game may use. Signals reach them in this order, after the systems.
FEATURES = (
    *("lives", "games", "pauses", "players", "items", "areas", "schedules", "teams", "crew"),
    *("money", "scores", "trails", "disputes", "quests", "phases", "messages", "invitations", "briefings"),
    *("command", "roll_call", "changes"),
)
INSTALLED_APPS = [
    "game.apps.GameConfig",
    "game.push",
    *SYSTEM_APPS,
    "world",
    *(f"world.{feature}" for feature in FEATURES),
    "game.apps.GameMasterAdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "ninja",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "game.https.middleware.redirect_to_https",
    "django.middleware.gzip.GZipMiddleware",
    # Compressing weakens a file's ETag, which WhiteNoise alone would then never match.
    "django.middleware.http.ConditionalGetMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "game.unavailable.answer_outages",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "game.guards.content_policy.content_security_policy",
    "game.guards.middleware.shape_wrong_method",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "world.sessions.crew_sessions.admit_crew",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "game.guards.middleware.keep_uploads_for_staff",
    "game.guards.logins.limit_logins",
    "world.sessions.current_game.CurrentGameMiddleware",
    "world.admin.repeats.answer_forms_once",
]

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        # In a wheel the checkout's templates/ is mapped into this package, where APP_DIRS finds it.
        "DIRS": [] if (PACKAGE_DIR / "templates").is_dir() else [PACKAGE_DIR.parent / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.template.context_processors.i18n",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]

STATIC_URL = "/static/"
# Only for Leaflet itself: as an installed app, django-leaflet would make the admin need GDAL.
STATICFILES_DIRS = [environment.package_dir("leaflet") / "static"]
WHITENOISE_USE_FINDERS = True
WHITENOISE_MAX_AGE = 0
# Django says this of every file that WhiteNoise serves under ASGI; ours are small.
warnings.filterwarnings("ignore", message="StreamingHttpResponse must consume synchronous iterators")

AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
    {"NAME": "game.backups.keys.KeyKeeper"},
]
LOGIN_URL = "admin:login"
LOGIN_REDIRECT_URL = "admin:index"
SESSION_ENGINE = "world.sessions.store"
SESSION_COOKIE_AGE = 90 * 24 * 3600
# OpenStreetMap refuses tile requests that name no referrer, as Django's default would have them.
SECURE_REFERRER_POLICY = "strict-origin-when-cross-origin"

LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("de", "Deutsch"), ("uk", "Українська")]
LOCALE_PATHS = [PACKAGE_DIR / "locale"]
TIME_ZONE = environment.machine_time_zone()

LOG_FORMAT = environment.log_format()
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"ours": {"()": f"game.logs.{LOG_FORMAT.title()}Formatter"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "ours"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        # Django warns of every 4xx answer, and refusals are part of the game.
        "django": {"handlers": [], "level": "ERROR"},
        **{name: {"level": "INFO"} for name in ("game", "world", *SYSTEM_APPS)},
    },
}
