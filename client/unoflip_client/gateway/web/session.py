"""A browser guest's connection to the host, which is up only while their page is."""

import asyncio
from dataclasses import replace

from unoflip_client.connection.session import Session
from unoflip_client.connection.target import Target
from unoflip_client.model.news import News
from unoflip_client.model.plan import Applicant
from unoflip_protocol.messages.updates import Welcome


class PhoneSession(Session):
    """Hangs up when the phone locks, which is how the host learns of it, and calls again after."""

    def __init__(self, applicant: Applicant, target: Target) -> None:
        super().__init__(applicant, target, None)
        self._awake = asyncio.Event()
        self._locked = asyncio.Event()
        self.listeners.append(self._note_welcome)

    def lock(self) -> None:
        self._awake.clear()
        self._locked.set()

    def unlock(self) -> None:
        self._locked.clear()
        self._awake.set()

    async def run(self, applicant: Applicant) -> str:
        self.applicant = applicant
        while True:
            await self._awake.wait()
            staying = asyncio.create_task(super().run(self.applicant))
            locking = asyncio.create_task(self._locked.wait())
            try:
                await asyncio.wait((staying, locking), return_when=asyncio.FIRST_COMPLETED)
                if staying.done():
                    return staying.result()
            finally:
                staying.cancel()
                locking.cancel()
                await asyncio.gather(staying, locking, return_exceptions=True)
                self._fail_requests()

    def _note_welcome(self, news: News) -> None:
        """From now on only the key may open a seat. If it is gone, the guest is asked first."""
        if isinstance(news, Welcome) and not self.applicant.watch:
            self.applicant = replace(self.applicant, name="")
