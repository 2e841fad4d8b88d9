import hashlib

from django.contrib.auth.models import User
from django.db import models
from django.utils import timezone


def digest_of_secret(secret: str) -> str:
    """A secret is 256 random bits, so a fast hash with no salt is enough."""
    return hashlib.sha256(secret.encode()).hexdigest()


class Token(models.Model):
    """Lets a script act as its owner. Only a hash of the secret is stored."""

    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=100)
    digest = models.CharField(max_length=64, unique=True)
    ending = models.CharField(max_length=4)  # of the secret, to tell tokens apart
    read_only = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)
    expires_at = models.DateTimeField(null=True)
    used_at = models.DateTimeField(null=True)

    @property
    def expired(self) -> bool:
        return self.expires_at is not None and self.expires_at <= timezone.now()
