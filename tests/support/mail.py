"""A real SMTP server on loopback."""

import socket
from email import message_from_bytes, policy

from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

PASSWORD = "s3cret-of-the-mailbox"


class MailServer:
    def __init__(self):
        self.received = []
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        self._controller = Controller(
            self,
            hostname="127.0.0.1",
            port=port,
            auth_require_tls=False,
            authenticator=lambda *given: AuthResult(
                success=given[-1].password == PASSWORD.encode()
            ),
        )
        self._controller.start()
        self.address = f"mailto://reports:{PASSWORD}@127.0.0.1:{port}?from=reports@example.com&to=team@example.com"

    async def handle_DATA(self, server, session, envelope):
        self.received.append(message_from_bytes(envelope.content, policy=policy.default))
        return "250 OK"

    def close(self):
        self._controller.stop()
