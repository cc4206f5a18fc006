from django.contrib.auth import hashers

from core.http import thread_pools


class PBKDF2PasswordHasher(hashers.PBKDF2PasswordHasher):
    """This is Django's own hasher, run outside the HTTP threads.

    Every login, sign-up and change of password passes here, and leaves the HTTP threads.
    """

    def encode(self, password: str, salt: str, iterations: int | None = None) -> str:
        thread_pools.move_to(thread_pools.PASSWORDS)
        return super().encode(password, salt, iterations)
