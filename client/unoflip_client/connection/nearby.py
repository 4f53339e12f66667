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
from unoflip_protocol.messages.succession import Laptop
from unoflip_protocol.messages.updates import Info
from unoflip_protocol.network.dialing import Address, Advert, Call, UnknownName, Unreachable, dial
from unoflip_protocol.network.inquiry import Inquiry, take_inquiry
from unoflip_protocol.network.search import Dialer

SETTLE_SECONDS = 0.5  # the wait after the first answer, in case a second game answers too
CONFIRM_SECONDS = 1.0  # the further wait for a game that was heard, and is being called
LIST_SECONDS = 2.0  # the time in which every nearby game should have answered
SEARCH_SECONDS = 10.0  # how long a caller without a screen looks for a game
STALE_SECONDS = 5.0  # a game leaves the list when it hasn't answered for this long


@dataclass
class NearbyGame:
    info: Info
    address: Address  # the one that answered
    target: Target


class SeveralGames(UnoflipError):
    def __init__(self, games: list[NearbyGame]) -> None:
        choices = ", ".join(
            f'"{game.info.title}" at {game.address[0]}:{game.address[1]}' for game in games
        )
        super().__init__(f"Several games are nearby, so join one by title or address: {choices}.")
        self.games = games


class Nearby:
    """A live list of the nearby games. It is kept up to date inside `async with`."""

    def __init__(
        self,
        bind: str | None,
        on_change: Callable[[], None] = lambda: None,
        known: Sequence[LostGame] = (),
    ) -> None:
        """`on_change` is called whenever the list changes.

        The laptops of `known` games are called directly, as the network may carry no multicast.
        """
        self.problem: UnoflipError | None = None  # why mDNS can't be used
        self.machine_trouble: Unreachable | None = None  # why `at_machine` last got no answer
        self.settled = False  # whether the known games have had the time to answer
        self._bind = bind
        self._on_change = on_change
        self._known = known
        self._dialer = Dialer(bind, self._answered, self._forget)
        self._games: dict[Advert, NearbyGame] = {}
        self._expiries: dict[Advert, asyncio.TimerHandle] = {}
        self._changed = asyncio.Event()
        self._inquiry: Inquiry | None = None
        self._heard: set[Advert] = set()  # over mDNS, and being called now

    async def __aenter__(self) -> Self:
        # The list may have been open before, so start afresh.
        self.problem = None
        self._games = {}
        self._inquiry = take_inquiry()
        self._searches = [asyncio.create_task(self._browse())]
        if self._known:
            calling = self._dialer.keep_calling(self._known_laptops, LIST_SECONDS, self._settle)
            self._searches.append(asyncio.create_task(calling))
        return self

    async def __aexit__(self, *_: object) -> None:
        tasks = [*self._searches, *self._dialer.under_way.values()]
        for task in tasks:
            task.cancel()
        for expiry in self._expiries.values():
            expiry.cancel()
        await asyncio.wait(tasks)

    @property
    def games(self) -> list[NearbyGame]:
        """The games in order of title, each once, however many adverts lead to its host."""
        unique = {(game.info.game, game.target.fingerprint): game for game in self._games.values()}
        return sorted(unique.values(), key=lambda game: (name_key(game.info.title), game.info.game))

    def lost(self, title: str | None = None) -> list[LostGame]:
        """The known games that have not been found, and that this laptop could host."""
        found = {game.info.game for game in self.games}
        key = name_key(title or "")
        lost = [game for game in self._known if game.game not in found and game.standby.game]
        return [game for game in lost if key in name_key(game.standby.title)]

    def titled(self, title: str | None) -> list[NearbyGame]:
        """The games with this title, or else with titles that contain it. None matches all."""
        key = name_key(title or "")
        exact = [game for game in self.games if name_key(game.info.title) == key]
        return exact or [game for game in self.games if key in name_key(game.info.title)]

    async def wait_for(self, found: Callable[[], list[NearbyGame]]) -> list[NearbyGame]:
        """Wait until `found` returns some games. Raises the problem if mDNS can't be used."""
        while not found():
            if self.problem:
                raise self.problem
            self._changed.clear()
            await self._changed.wait()
        return found()

    async def pick(
        self, query: str | None, meanwhile: Callable[[], object] = lambda: None
    ) -> list[NearbyGame]:
        """Wait for the games that `matching` would give for this query. None matches any game.

        After the first match it waits a moment for others, and calls `meanwhile` in that time.
        """
        text = query or ""
        at_machine: list[NearbyGame] = []

        def matches() -> list[NearbyGame]:
            return self.titles_first(text, at_machine)

        asking = asyncio.create_task(self._keep_asking_machine(text, at_machine))
        try:
            while True:
                await self.wait_for(matches)
                settled_at = self._settled_at()
                meanwhile()
                await asyncio.sleep(settled_at - time.monotonic())
                await self._wait_for_calls()
                if games := matches():
                    return games
        except UnoflipError:  # mDNS can't be used, so there is no title to wait for
            if games := await self.matching(text):
                return games
            raise
        finally:
            asking.cancel()

    def _settled_at(self) -> float:
        """When a second game will have had the time to answer, given that one has just matched."""
        inquiry = self._inquiry
        if inquiry and inquiry.was_answered and inquiry.is_fresh:
            return inquiry.answers_due_at
        return time.monotonic() + SETTLE_SECONDS

    async def _wait_for_calls(self) -> None:
        """Give the games that were heard, but are slow to take the call, a moment more."""
        under_way = self._dialer.under_way
        calls = [under_way[advert] for advert in self._heard if advert in under_way]
        if calls:
            await asyncio.wait(calls, timeout=CONFIRM_SECONDS)

    async def matching(self, query: str) -> list[NearbyGame]:
        """The games that a typed query means just now, by title or by a machine's name."""
        at_machine = [] if self.titled(query) else await self.at_machine(query)
        return self.titles_first(query, at_machine)

    def titles_first(self, query: str, at_machine: list[NearbyGame]) -> list[NearbyGame]:
        """A title wins over a machine's name, even if it was heard after the machine answered."""
        return self.titled(query) or at_machine

    async def at_machine(self, query: str) -> list[NearbyGame]:
        """The game on the machine that the query names, as a list of one, or an empty list."""
        if (target := guess_address(query)) is None:
            self.machine_trouble = None
            return []
        try:
            call = await dial(target.addresses, self._bind)
        except Unreachable as trouble:
            # A name that no machine has was probably meant as a title.
            self.machine_trouble = None if isinstance(trouble, UnknownName) else trouble
            return []
        call.link.abort()
        self.machine_trouble = None
        return [NearbyGame(call.info, call.address, target)]

    async def _keep_asking_machine(self, query: str, games: list[NearbyGame]) -> None:
        """Add the game at the named machine to `games`, once that machine answers.

        It first leaves the titles time to be heard, and gives up if no machine has the name.
        """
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
            await browse(self._bind, self._hear, self._inquiry)
        except NoDiscovery as problem:
            self.problem = problem
            self._notify()

    def _hear(self, advert: Advert) -> None:
        self._heard.intersection_update(self._dialer.under_way)
        self._heard.add(advert)
        self._dialer.call(advert)

    def _known_laptops(self) -> list[tuple[str, Laptop]]:
        return [(game, laptop) for game, standby in self._known for laptop in standby.laptops]

    def _settle(self) -> None:
        self.settled = True
        self._notify()

    def _answered(self, advert: Advert, call: Call) -> None:
        call.link.abort()
        target = Target(list(advert.addresses), advert.game, advert.fingerprint)
        self._games[advert] = NearbyGame(call.info, call.address, target)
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
    if games:
        return games[0].target
    if lost := nearby.lost(query):
        return replace(lost[0].target(), lost_for=int(SEARCH_SECONDS))
    if nearby.machine_trouble:
        raise nearby.machine_trouble
    problem = f'No game called "{clean(query)}" was found.' if query else "No game was found."
    advice = "Join by the address on the host's screen, or run `unoflip doctor`."
    raise UnoflipError(problem, advice=advice)
