"""Games on this network: heard over mDNS, then confirmed over TCP."""

import asyncio
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Self

from unoflip_client.connection.target import Target, guess_address, parse_address
from unoflip_client.connection.tickets import LostGame
from unoflip_net.errors import UnoflipError
from unoflip_net.text import clean, name_key
from unoflip_protocol.messages.updates import Info
from unoflip_protocol.network.dialing import Address, Advert, UnknownName, Unreachable, dial

SETTLE_SECONDS = 0.5  # after the first answer, for a second game to speak up
LIST_SECONDS = 2.0
SEARCH_SECONDS = 10.0  # with no screen to wait on
STALE_SECONDS = 5.0


@dataclass
class NearbyGame:
    info: Info
    address: Address  # the one that answered
    target: Target


class SeveralGames(UnoflipError):
    def __init__(self, games: list[NearbyGame]) -> None:
        choices = ", ".join(f'"{g.info.title}" at {g.address[0]}:{g.address[1]}' for g in games)
        super().__init__(f"Several games are nearby, so join one by title or address: {choices}.")
        self.games = games


class Nearby:
    """A live list, as an async context manager. `on_change` is called when it changes."""

    def __init__(
        self,
        bind: str | None,
        on_change: Callable[[], None] = lambda: None,
        known: Sequence[LostGame] = (),
    ) -> None:
        """The laptops of `known` games are asked too, as there may be no multicast."""
        self.problem: UnoflipError | None = None  # why there can be no list
        self.unreachable: set[Advert] = set()  # heard of, but not answering
        self.machine_trouble: Unreachable | None = None  # with the one that `pick` asked
        self._bind, self._on_change, self._known = bind, on_change, known
        self.settled = False  # the known games have had the time to answer
        self._games: dict[Advert, NearbyGame] = {}
        self._checks: dict[Advert, asyncio.Task[None]] = {}
        self._expiries: dict[Advert, asyncio.TimerHandle] = {}
        self._changed = asyncio.Event()

    async def __aenter__(self) -> Self:
        self.problem, self._games, self._checks = None, {}, {}  # it may have been open before
        self._searches = [
            asyncio.create_task(self._browse()),
            asyncio.create_task(self._ask_known()),
        ]
        return self

    async def __aexit__(self, *_: object) -> None:
        tasks = [*self._searches, *self._checks.values()]
        for task in tasks:
            task.cancel()
        for expiry in self._expiries.values():
            expiry.cancel()
        await asyncio.wait(tasks)

    @property
    def games(self) -> list[NearbyGame]:
        unique = {(g.info.game, g.target.fingerprint): g for g in self._games.values()}
        return sorted(unique.values(), key=lambda game: (name_key(game.info.title), game.info.game))

    def lost(self, title: str | None = None) -> list[LostGame]:
        """The known games that have not been found, and that this laptop could host."""
        found, key = {game.info.game for game in self.games}, name_key(title or "")
        lost = [game for game in self._known if game.game not in found and game.standby.game]
        return [game for game in lost if key in name_key(game.standby.title)]

    def titled(self, title: str | None) -> list[NearbyGame]:
        """The games with this title, or else with titles that contain it. None matches all."""
        key = name_key(title or "")
        exact = [game for game in self.games if name_key(game.info.title) == key]
        return exact or [game for game in self.games if key in name_key(game.info.title)]

    async def wait_for(self, found: Callable[[], list[NearbyGame]]) -> list[NearbyGame]:
        while not found():
            if self.problem:
                raise self.problem
            self._changed.clear()
            await self._changed.wait()
        return found()

    async def pick(
        self, query: str | None, meanwhile: Callable[[], object] = lambda: None
    ) -> list[NearbyGame]:
        """The games with such a title, or else the one on a machine of that name.

        It waits for a match, and then a moment for any other. One result needs no choosing.
        """
        at_machine: list[NearbyGame] = []
        asking = asyncio.create_task(self._keep_asking(query or "", at_machine))
        try:
            while True:
                await self.wait_for(lambda: self.titled(query) or at_machine)
                settled = time.monotonic() + SETTLE_SECONDS
                meanwhile()
                await asyncio.sleep(settled - time.monotonic())
                if games := self.titled(query) or at_machine:
                    return games
        except UnoflipError:  # there is no list, so no title can win
            if games := await self.at_machine(query or ""):
                return games
            raise
        finally:
            asking.cancel()

    async def matching(self, query: str) -> list[NearbyGame]:
        """The games that a typed query means. A title wins over a machine's name."""
        return self.titled(query) or await self.at_machine(query)

    async def at_machine(self, query: str) -> list[NearbyGame]:
        """The game that answers, if this may be a machine's name or holds an address."""
        if (target := guess_address(query)) is None:
            self.machine_trouble = None
            return []
        try:
            call = await dial(target.addresses, self._bind)
        except Unreachable as trouble:
            self.machine_trouble = None if isinstance(trouble, UnknownName) else trouble
            return []
        call.link.abort()
        self.machine_trouble = None
        return [NearbyGame(call.info, call.address, target)]

    async def _keep_asking(self, query: str, games: list[NearbyGame]) -> None:
        """Once every title has had the time to be heard, and for as long as the name is known."""
        while not games:
            await asyncio.sleep(LIST_SECONDS)
            if self.titled(query):
                continue
            games += await self.at_machine(query)
            self._notify()
            if not self.machine_trouble:
                return

    async def _browse(self) -> None:
        await asyncio.sleep(0)  # let the first screen be drawn before the slow import
        from unoflip_protocol.network.discovery import NoDiscovery, browse

        try:
            await browse(self._bind, self._heard)
        except NoDiscovery as problem:
            self.problem = problem
            self._notify()

    async def _ask_known(self) -> None:
        while self._known:
            for game, standby in self._known:
                for laptop in standby.laptops:
                    if laptop.addresses:
                        self._heard(Advert(game, laptop.fingerprint, tuple(laptop.endpoints)))
            await asyncio.sleep(LIST_SECONDS)
            self.settled = True
            self._notify()

    def _heard(self, advert: Advert) -> None:
        if advert not in self._checks:
            self._checks[advert] = asyncio.create_task(self._check(advert))

    async def _check(self, advert: Advert) -> None:
        try:
            call = await dial(advert.addresses, self._bind, advert.game, advert.fingerprint)
        except Unreachable:
            self.unreachable.add(advert)
            self._forget(advert)
            return
        finally:
            del self._checks[advert]
        call.link.abort()
        target = Target(list(advert.addresses), advert.game, advert.fingerprint)
        self._games[advert] = NearbyGame(call.info, call.address, target)
        self.unreachable.discard(advert)
        if advert in self._expiries:
            self._expiries[advert].cancel()
        loop = asyncio.get_running_loop()
        self._expiries[advert] = loop.call_later(STALE_SECONDS, self._forget, advert)
        self._notify()

    def _forget(self, advert: Advert) -> None:
        if self._games.pop(advert, None):
            self._notify()

    def _notify(self) -> None:
        self._changed.set()
        self._on_change()


async def list_nearby(bind: str | None) -> list[NearbyGame]:
    async with Nearby(bind) as nearby:
        await asyncio.sleep(LIST_SECONDS)
        if nearby.problem:
            raise nearby.problem
        return nearby.games


async def find_target(
    query: str | None, bind: str | None, known: Sequence[LostGame] = ()
) -> Target:
    """The game meant by a title, an address or nothing, for callers that have no screen."""
    if query and (target := parse_address(query)):
        return target
    games: list[NearbyGame] = []
    async with Nearby(bind, known=known) as nearby:
        with suppress(TimeoutError):
            async with asyncio.timeout(SEARCH_SECONDS):
                games = await nearby.pick(query)
    if len(games) > 1:
        raise SeveralGames(games)
    if not games and (lost := nearby.lost(query)):
        return replace(lost[0].target(), lost_for=int(SEARCH_SECONDS))
    if not games and nearby.machine_trouble:
        raise nearby.machine_trouble
    if not games:
        which = f'No game called "{clean(query)}"' if query else "No game"
        raise UnoflipError(
            f"{which} was found: join by the address on the host's screen, or run `unoflip doctor`."
        )
    return games[0].target
