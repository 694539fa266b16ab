"""Where mail goes when there is no mail server."""

from collections.abc import Sequence

from django.core.mail import EmailMessage
from django.core.mail.backends.base import BaseEmailBackend


class ConsoleBackend(BaseEmailBackend):
    """One line for each message, without the headers that Django's console backend prints."""

    def send_messages(self, email_messages: Sequence[EmailMessage]) -> int:
        for message in email_messages:
            print(f"To {', '.join(message.to)}: {message.body}", flush=True)
        return len(email_messages)
