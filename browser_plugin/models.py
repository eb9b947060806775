"""What outlives the Host. Grants and Pause do not, and live in `authority`."""

import hashlib
from pathlib import Path
from typing import Self

from django.conf import settings
from django.core.validators import MaxValueValidator, MinValueValidator, RegexValidator
from django.db import models
from django.db.models.functions import Lower

from browser_plugin import limits, validators
from browser_plugin.engine.targets.config import DEFAULT_IMAGE

DEFAULT_PROFILE = "default"


def digest(secret: str) -> str:
    """Tokens are long and random, so a fast hash is enough."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


class Target(models.TextChoices):
    LOCAL = "local"
    CONTAINER = "container"


class BrowserProfile(models.Model):
    name = models.CharField(max_length=40, unique=True, validators=[validators.profile_name])

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name


class PersonaBot(models.Model):
    name = models.CharField(max_length=40, unique=True, validators=[validators.bot_name])
    access = models.BooleanField("Browser Access", default=False)
    profile = models.ForeignKey(BrowserProfile, models.PROTECT, related_name="bots")
    token_hash = models.CharField(max_length=64, unique=True, editable=False)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        verbose_name = "Bot"
        ordering = [Lower("name")]
        # The name is also a folder's, and some file systems ignore case.
        constraints = [models.UniqueConstraint(Lower("name"), name="bot_name_in_any_case")]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return f"/bots/{self.name}/"

    @property
    def files(self) -> Path:
        return Path(settings.HOME) / "files" / self.name


class SharedFolder(models.Model):
    bot = models.ForeignKey(PersonaBot, models.CASCADE, related_name="shared_folders")
    path = models.CharField(max_length=1000)

    class Meta:
        ordering = ["path"]
        constraints = [models.UniqueConstraint("bot", "path", name="folder_shared_once")]

    def __str__(self) -> str:
        # The admin logs this text, and no Host path belongs in a log.
        return f"Shared folder {self.pk}"


class Session(models.Model):
    class Role(models.TextChoices):
        ORCHESTRATOR = "orchestrator"
        ASSIGNMENT = "assignment"

    id = models.CharField(primary_key=True, max_length=16)
    bot = models.ForeignKey(PersonaBot, models.CASCADE, related_name="sessions")
    root_role = models.CharField(max_length=16, choices=Role)
    label = models.CharField(max_length=limits.LABEL_CHARS, blank=True)
    opened_at = models.DateTimeField(auto_now_add=True)
    ended_at = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return self.id


class Approval(models.Model):
    """A card in the Bot DM: a session waits for a Human's answer."""

    class Kind(models.TextChoices):
        AUTHORIZATION = "authorization"
        HELP = "help"

    class State(models.TextChoices):
        PENDING = "pending", "Waiting"
        ONCE = "once", "Allowed once"
        ALWAYS = "always", "Always allowed"
        AUTO = "auto", "Allowed by auto-allow"
        DENIED = "denied", "Denied"
        DONE = "done", "Done"
        DECLINED = "declined", "Could not be done"
        EXPIRED = "expired", "No longer needed"

    bot = models.ForeignKey(PersonaBot, models.CASCADE, related_name="approvals")
    session = models.ForeignKey(Session, models.CASCADE, related_name="approvals")
    kind = models.CharField(max_length=16, choices=Kind)
    target = models.CharField(max_length=16, choices=Target)
    profile = models.CharField(max_length=40)
    #: The address that the session wants to open, or its reason for asking for help.
    detail = models.TextField(blank=True)
    state = models.CharField(max_length=16, choices=State, default=State.PENDING, db_index=True)
    decided_by = models.CharField(max_length=150, blank=True)
    decided_at = models.DateTimeField(null=True, blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"Card {self.pk}"


class ApprovalRule(models.Model):
    bot = models.ForeignKey(PersonaBot, models.CASCADE, related_name="rules")
    target = models.CharField(max_length=16, choices=Target)
    profile = models.ForeignKey(BrowserProfile, models.CASCADE, related_name="rules")
    created_by = models.CharField(max_length=150)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint("bot", "target", "profile", name="one_rule_a_place")]

    def __str__(self) -> str:
        return f"Always allow {self.bot} on {self.target}, profile {self.profile}"


class Message(models.Model):
    class Sender(models.TextChoices):
        HUMAN = "human"
        BOT = "bot"

    bot = models.ForeignKey(PersonaBot, models.CASCADE, related_name="messages")
    sender = models.CharField(max_length=8, choices=Sender)
    author = models.CharField(max_length=150)
    text = models.TextField(blank=True)
    approval = models.OneToOneField(Approval, models.CASCADE, null=True, blank=True)
    #: Whether the Bot has been handed a Human's message.
    read = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["pk"]
        indexes = [models.Index(fields=["bot", "id"], name="dm_in_order")]

    def __str__(self) -> str:
        return f"Message {self.pk}"


def pinned_image() -> str:
    """A function, so that a new pin needs no migration."""
    return DEFAULT_IMAGE


def _between(low: int, high: int) -> list[MinValueValidator | MaxValueValidator]:
    return [MinValueValidator(low), MaxValueValidator(high)]


class Installation(models.Model):
    """The settings: one row, and each field is a key of `botharness config`."""

    auto_allow = models.BooleanField(
        "auto-allow",
        default=False,
        help_text="Let every session of a Bot with Access use the browser without asking.",
    )
    target = models.CharField(
        max_length=16, choices=Target, default=Target.LOCAL, help_text="Where Chrome runs."
    )
    idle_stop_seconds = models.PositiveIntegerField(
        default=1800,
        validators=_between(1, 30 * 86400),
        help_text="Stop a browser that nobody has used for this long. Sign-ins are kept.",
    )
    public_url = models.CharField(
        "public URL",
        max_length=200,
        blank=True,
        validators=[validators.origin],
        help_text="The address that Humans use, such as https://browser.example.com.",
    )
    chrome_path = models.CharField(
        max_length=1000, blank=True, help_text="The Local target's Chrome. Empty finds one."
    )
    headless = models.BooleanField(
        default=False, help_text="Never show a window on the Local target, even with a display."
    )
    container_image = models.CharField(
        max_length=300,
        default=pinned_image,
        validators=[RegexValidator(r"\A\w[\w./:@-]*\Z", "This is not a Docker image name.")],
        help_text="The Container target's image. Pin it by digest.",
    )
    container_network = models.CharField(
        max_length=200,
        blank=True,
        validators=[validators.network_name],
        help_text="An existing Docker network to join. Empty gives each container its own.",
    )
    max_containers = models.PositiveIntegerField(
        default=4, validators=_between(1, 1000), help_text="How many containers may run at once."
    )
    approval_wait_seconds = models.PositiveIntegerField(
        default=50,
        validators=_between(1, 3600),
        help_text="How long a call waits for a Human. Many MCP clients give up after 60 seconds.",
    )
    reconnect_seconds = models.PositiveIntegerField(
        default=120,
        validators=_between(1, 3600),
        help_text="How long a session and its grant outlive a lost socket.",
    )
    audit_retention_days = models.PositiveIntegerField(
        default=0,
        validators=_between(0, 36500),
        help_text="Delete audit rows older than this. 0 keeps them for ever.",
    )

    class Meta:
        verbose_name = verbose_name_plural = "settings"

    def __str__(self) -> str:
        return "Settings"

    @classmethod
    def load(cls) -> Self:
        return cls.objects.filter(pk=1).first() or cls(pk=1)

    @classmethod
    def keys(cls) -> list[str]:
        return [field.name for field in cls._meta.fields if not field.primary_key]
