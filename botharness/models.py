from django.conf import settings
from django.db import models


class SignInLink(models.Model):
    """A single-use way in. Kept after use, since signed-in Humans are shown who came in by one."""

    digest = models.CharField(max_length=64, unique=True)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, on_delete=models.CASCADE)
    made_by = models.CharField(max_length=150)
    made_at = models.DateTimeField(auto_now_add=True, db_index=True)
    expires_at = models.DateTimeField()
    used_at = models.DateTimeField(null=True)
    #: The Humans who have read of it since it was made, or since it was used.
    seen_by = models.ManyToManyField(settings.AUTH_USER_MODEL, related_name="+")

    def __str__(self) -> str:
        return f"Sign-in link made by {self.made_by}"

    @property
    def state(self) -> str:
        return f"{self.pk}-{'used' if self.used_at else 'made'}"
