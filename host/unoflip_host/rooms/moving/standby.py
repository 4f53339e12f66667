"""The laptops that can carry on a game, and the copy of it that each one holds."""

from ipaddress import IPv4Address

import msgspec
from msgspec.structs import replace

from unoflip_host.model.context import Context
from unoflip_host.model.life_cycle import write_state
from unoflip_host.model.members import Member
from unoflip_host.model.outbox import Put
from unoflip_host.model.peers import Peer
from unoflip_host.model.refusal import Refusal
from unoflip_host.model.schema import SavedGame
from unoflip_host.rooms.moving.outlining import outline_of
from unoflip_host.table.scheduler import Scheduler
from unoflip_protocol.features import FOLLOWS
from unoflip_protocol.limits import MAX_ADDRESSES, MAX_LAPTOPS
from unoflip_protocol.messages.requests import CanHost
from unoflip_protocol.messages.succession import Laptop, Lineage, fingerprint_of, hash_after
from unoflip_protocol.messages.updates import Standby

PROMPT_GAP = 1_000_000  # so that no prompt of a lost deal is used again


class StandbyCopies:
    def __init__(self, context: Context, members: dict[int, Member], tables: Scheduler) -> None:
        self.own: Laptop | None = None  # once the host is listening on the network
        self._context, self._saved = context, context.saved
        self._members, self._tables = members, tables
        self._sent: dict[Peer, Standby] = {}
        # A laptop with no entry can have had no more than the rounds that there are now.
        given, scored = self._saved.rounds_given, self._saved.rounds_scored
        fingerprints = [laptop.fingerprint for laptop in self.listed]
        self._saved.rounds_given = {each: given.get(each, scored) for each in fingerprints}

    @property
    def former_hosts(self) -> Lineage:
        return tuple(host.fingerprint for host in self._saved.former_hosts)

    @property
    def hosts(self) -> Lineage:
        assert self.own is not None
        return (*self.former_hosts, self.own.fingerprint)

    @property
    def successors(self) -> dict[Member, Laptop]:
        members = self._members.values()
        return {m: m.saved.laptop for m in members if m.saved.laptop and m.holds_seat}

    @property
    def listed(self) -> list[Laptop]:
        """The only other laptops that this game is believed to be on."""
        saved = self._saved
        earlier = (*saved.lost_laptops, *saved.former_hosts)
        former = [each for each in reversed(earlier) if each.addresses]
        return list(dict.fromkeys([*self.successors.values(), *former]))[: MAX_LAPTOPS - 1]

    def enlist(self, member: Member, offer: CanHost) -> None:
        """At the address that it calls from, so that nobody can send the others elsewhere."""
        from unoflip_protocol.network.proofs import (
            is_proof,
        )  # slow, and a table of bots never needs it

        own, game = self.own, self._saved.game
        if not (own and member.peer and member.holds_seat):
            return
        if not is_proof(offer.certificate, offer.signature, game, own.fingerprint, member.id):
            raise Refusal("bad_proof", "The signature is not that of the certificate.")
        address = member.peer.address
        here = own.addresses if IPv4Address(address).is_loopback else ()
        addresses = tuple(dict.fromkeys([*here[: MAX_ADDRESSES - 1], address]))
        member.set_laptop(Laptop(fingerprint_of(offer.certificate), addresses, offer.port))

    def rounds_given_to(self, fingerprints: Lineage) -> int:
        """The most rounds of this host's course that any of these other laptops can have."""
        given = self._saved.rounds_given
        others = [each for each in fingerprints if each != self.hosts[-1] and each in given]
        return max((given[each] for each in others), default=self._saved.rounds_scored)

    def publish(self) -> None:
        saved, sent, self._sent = self._saved, self._sent, {}
        followers = {
            m.peer: m for m in self._members.values() if m.peer and FOLLOWS in m.peer.features
        }
        if self.own is None or not followers:
            return
        outline = outline_of(saved, self._members, self._tables, lambda member: member.name)
        outline.address = self.own.addresses[0]
        for_anybody = Standby(
            saved.config.title,
            self.hosts,
            [self.own, *self.listed],
            saved.rounds_scored,
            course=saved.course,
            outline=outline,
        )
        successors = self.successors
        for peer, member in followers.items():
            standby = for_anybody
            if laptop := successors.get(member):
                game = self.copy_for(member, cards=False)
                is_here = laptop.fingerprint == self.own.fingerprint
                standby = replace(standby, game=game, is_here=is_here)
                self._note_given(laptop)
            self._sent[peer] = standby
            if standby != sent.get(peer):
                self._context.outbox.send(peer, standby)

    def _note_given(self, laptop: Laptop) -> None:
        saved = self._saved
        if saved.rounds_given.get(laptop.fingerprint) != saved.rounds_scored:
            saved.rounds_given[laptop.fingerprint] = saved.rounds_scored
            self._context.outbox.write(Put(saved))  # nobody need be told of it

    def copy_for(self, successor: Member, *, cards: bool) -> bytes:
        """The game as this successor would open it, with token hashes that fit only there."""
        saved, laptop = self._saved, successor.saved.laptop
        assert self.own is not None and laptop is not None

        def passed_on(token_hash: str) -> str:
            return hash_after(token_hash, [laptop.fingerprint])

        game = SavedGame(
            replace(
                saved,
                config=replace(saved.config, bind=None, port=laptop.port),
                saved_at=0,
                began_at=0,
                clock=self._context.clock.now if cards else 0,
                paused=saved.paused and cards,
                founder=successor.id,
                began_headless=not saved.began_hosted,
                certificate=laptop.fingerprint,
                former_hosts=[*saved.former_hosts, self.own],
                barred=list(map(passed_on, saved.barred)),
                rounds_given={},
                moved_to=None,
            )
        )
        write_state(game.room, "handed" if cards else "copied")
        for member in self._members.values():
            if member.role == "spectator":
                continue
            token_hash = member.saved.token_hash
            # A code is short enough to be guessed from its hash.
            game.members.append(
                replace(
                    member.saved, token_hash=token_hash and passed_on(token_hash), code_hash=None
                )
            )
        for table in self._tables:
            if cards:
                game.tables.append(table.saved)
                game.moves[table.saved.id] = table.move_log.moves
            else:
                first_prompt = table.saved.first_prompt + PROMPT_GAP
                game.tables.append(replace(table.saved, deck=[], first_prompt=first_prompt))
        return msgspec.json.encode(game)
