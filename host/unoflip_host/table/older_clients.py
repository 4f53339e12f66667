"""Serving a client that is too old to know some of the table's rule options.

It still plays, because it picks from the listed actions. protocol/README.md says what it lacks.
"""

from msgspec import structs

from unoflip_host.model.peers import Peer
from unoflip_net.engine.rules import Rules, differences
from unoflip_net.engine.view import View
from unoflip_net.rulebook import describe_option
from unoflip_protocol.messages.updates import Said

TOO_OLD = (
    "Your unoflip is too old to know this table's house rules, so until you upgrade you can play,"
    " but your laptop keeps no history of these rounds and can't take over as the host."
)


def notices_of_unknown_rules(peer: Peer, rules: Rules, before: Rules) -> list[Said]:
    """What a client is told when options that it doesn't know have changed from `before`."""
    unknown_now = peer.unknown_options(rules)
    unknown_before = peer.unknown_options(before)
    notices = []
    if unknown_now and not unknown_before:
        notices.append(Said(None, TOO_OLD, prominent=True))
    for option in differences(rules, before):
        if option in unknown_now or option in unknown_before:
            notices.append(Said(None, describe_option(rules, option)))
    return notices


def view_for(peer: Peer, view: View) -> View:
    """A view without whatever would lead this client to a move that it can't make."""
    if view.rules.same_number and "same_number" not in peer.features:
        actions = tuple(action for action in view.actions if not action.more)
        view = structs.replace(view, actions=actions)
    if (
        view.exposed is not None
        and view.exposed == view.partner
        and "partners" not in peer.features
    ):
        # Its bots would try to catch their partner, and then wait for ever instead of moving.
        view = structs.replace(view, exposed=None)
    return view
