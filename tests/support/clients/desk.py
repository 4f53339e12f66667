"""The desk's line to a room on a fake clock."""

import msgspec

from unoflip_client.model.desk import DeskView
from unoflip_net.errors import UnoflipError
from unoflip_protocol.messages.overview import Overview, StageTables


class WorldLine:
    def __init__(self, world):
        self.world = world

    async def look(self):
        overview = msgspec.convert(self.world.admin("overview").data, Overview)
        earlier = {
            stage: msgspec.convert(self.world.admin("stage-tables", stage).data, StageTables).tables
            for stage in range(1, overview.stage)
        }
        return DeskView(overview, earlier, has_host=True)

    async def order(self, command, *words):
        reply = self.world.admin(command, *words)
        if not reply.ok:
            raise UnoflipError(reply.message)
        return reply.message
