"""What every guest's visit has in common, whichever way they came."""

from unoflip_client.connection.target import Target
from unoflip_client.profile import Profile
from unoflip_net.config.settings import Settings
from unoflip_protocol.messages.guests import GatewayOrders

LAST_WORDS_SECONDS = 0.3  # when the gateway stops, for the host's own farewell to arrive


def own_host(orders: GatewayOrders) -> Target:
    address = orders.address, orders.port
    return Target([address], orders.game, orders.fingerprint, advertised=False)


def guest_profile() -> Profile:
    return Profile(None, Settings(animations=False))  # one process draws for all guests
