"""What the host tells people, with a wording of its own for each member whom it is about."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import NamedTuple

from unoflip_host.model.members import Member
from unoflip_protocol.messages.updates import Said

Personal = Mapping[Member, str]  # a notice as it is said to those whom it names, with "you"
NOT_PERSONAL: Personal = MappingProxyType({})


class Notice(NamedTuple):
    text: str  # for the log, and for everybody else
    personal: Personal = NOT_PERSONAL
    prominent: bool = False

    def said_to(self, member: Member) -> Said:
        return Said(None, self.personal.get(member, self.text), prominent=self.prominent)
