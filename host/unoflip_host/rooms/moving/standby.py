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
from unoflip_host.model.schema import SavedGame, SavedRoom
from unoflip_host.rooms.moving.outlining import outline_of
from unoflip_host.table.scheduler import Scheduler
from unoflip_protocol.features import FOLLOWS
from unoflip_protocol.limits import MAX_ADDRESSES, MAX_LAPTOPS
from unoflip_protocol.messages.requests import CanHost
from unoflip_protocol.messages.succession import Laptop, Lineage, fingerprint_of, hash_after
from unoflip_protocol.messages.updates import Standby

PROMPT_GAP = 1_000_000  # a copy skips this many prompts, so that none of a lost deal comes again


class StandbyCopies:
    def __init__(self, context: Context, members: dict[int, Member], tables: Scheduler) -> None:
        self.own: Laptop | None = None  # this laptop, once the host is listening on the network
        self._context = context
        self._saved = context.saved
        self._members = members
        self._tables = tables
        self._sent: dict[Peer, Standby] = {}  # the latest that each connection has had
        # Keep a count of rounds for each listed laptop. One that has no count yet may have been
        # given every round so far.
        given = self._saved.rounds_given
        scored = self._saved.rounds_scored
        fingerprints = [laptop.fingerprint for laptop in self.listed]
        self._saved.rounds_given = {
            fingerprint: given.get(fingerprint, scored) for fingerprint in fingerprints
        }

    @property
    def former_hosts(self) -> Lineage:
        """The fingerprints of the laptops that hosted the game before, oldest first."""
        return tuple(host.fingerprint for host in self._saved.former_hosts)

    @property
    def hosts(self) -> Lineage:
        """The fingerprints of the former hosts, and then this one's."""
        assert self.own is not None
        return (*self.former_hosts, self.own.fingerprint)

    @property
    def successors(self) -> dict[Member, Laptop]:
        """The players whose laptops can take over as the host, with those laptops."""
        members = self._members.values()
        return {m: m.saved.laptop for m in members if m.saved.laptop and m.holds_seat}

    @property
    def listed(self) -> list[Laptop]:
        """The other laptops on which this game may turn up: successors first, then earlier ones."""
        earlier = [*self._saved.lost_laptops, *self._saved.former_hosts]
        reachable = [laptop for laptop in reversed(earlier) if laptop.addresses]
        without_repeats = list(dict.fromkeys([*self.successors.values(), *reachable]))
        return without_repeats[: MAX_LAPTOPS - 1]  # this laptop takes one place

    def knows_the_rules(self, member: Member) -> bool:
        """Whether a member is connected by a client whose host would keep every option in force."""
        return member.peer is not None and not member.peer.unknown_options(self._saved.config.rules)

    def enlist(self, member: Member, offer: CanHost) -> None:
        """Make a member a successor, if they prove that the certificate is theirs. Raises Refusal.

        Their laptop is listed at the address that it calls from, so that nobody can send the
        other players elsewhere.
        """
        # This is slow to import, and a table of bots never needs it.
        from unoflip_protocol.network.proofs import is_proof

        own = self.own
        if not (own and member.peer and member.holds_seat):
            return
        game = self._saved.game
        if not is_proof(offer.certificate, offer.signature, game, own.fingerprint, member.id):
            raise Refusal("bad_proof", "The signature is not that of the certificate.")
        addresses = [member.peer.address]
        if IPv4Address(member.peer.address).is_loopback:
            # They are on this machine, so others reach them as they reach this host.
            addresses = [*own.addresses[: MAX_ADDRESSES - 1], member.peer.address]
        without_repeats = tuple(dict.fromkeys(addresses))
        member.set_laptop(Laptop(fingerprint_of(offer.certificate), without_repeats, offer.port))

    def rounds_given_to(self, fingerprints: Lineage) -> int:
        """The most rounds of this host's course that any of these other laptops can have."""
        given = self._saved.rounds_given
        others = [other for other in fingerprints if other != self.hosts[-1] and other in given]
        return max((given[other] for other in others), default=self._saved.rounds_scored)

    def publish(self) -> None:
        """Tell each client that can follow the game where it may go, and give successors a copy.

        Only what has changed is sent.
        """
        saved = self._saved
        sent_before = self._sent
        self._sent = {}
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
            if (laptop := successors.get(member)) and self.knows_the_rules(member):
                game = self.copy_for(member, cards=False)
                is_here = laptop.fingerprint == self.own.fingerprint
                standby = replace(standby, game=game, is_here=is_here)
                self._note_given(laptop)
            self._sent[peer] = standby
            if standby != sent_before.get(peer):
                self._context.outbox.send(peer, standby)

    def _note_given(self, laptop: Laptop) -> None:
        """Save how many rounds this laptop's copy has."""
        saved = self._saved
        if saved.rounds_given.get(laptop.fingerprint) != saved.rounds_scored:
            saved.rounds_given[laptop.fingerprint] = saved.rounds_scored
            self._context.outbox.write(Put(saved))  # unlike `save`, this causes no update

    def copy_for(self, successor: Member, *, cards: bool) -> bytes:
        """The game as this successor would open it. Only a handover includes the `cards`."""
        laptop = successor.saved.laptop
        assert laptop is not None
        game = SavedGame(self._room_for(successor, laptop, cards=cards))
        for member in self._members.values():
            if member.role == "spectator":
                continue
            # A code is short enough to be guessed from its hash, so none is passed on.
            copy = replace(member.saved, code_hash=None)
            if copy.token_hash:
                copy.token_hash = _passed_on(copy.token_hash, laptop)
            game.members.append(copy)
        for table in self._tables:
            if cards:
                game.tables.append(table.saved)
                game.moves[table.saved.id] = table.move_log.moves
            else:
                first_prompt = table.saved.first_prompt + PROMPT_GAP
                game.tables.append(replace(table.saved, deck=[], first_prompt=first_prompt))
        return msgspec.json.encode(game)

    def _room_for(self, successor: Member, laptop: Laptop, *, cards: bool) -> SavedRoom:
        saved = self._saved
        assert self.own is not None
        room = replace(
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
            barred=[_passed_on(token_hash, laptop) for token_hash in saved.barred],
            rounds_given={},
            moved_to=None,
        )
        write_state(room, "handed" if cards else "copied")
        return room


def _passed_on(token_hash: str, laptop: Laptop) -> str:
    """The hash of the token that a player will show to that laptop, and that fits only there."""
    return hash_after(token_hash, [laptop.fingerprint])
