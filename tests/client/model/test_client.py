"""What the model does for operators that have no front end to ask in."""

import pytest

from tests.support.clients.told import told
from tests.support.positions import position
from unoflip_client.model.client import Client
from unoflip_client.model.news import StatusChanged
from unoflip_client.model.plan import Applicant
from unoflip_net.engine.actions import DRAW
from unoflip_protocol.messages.requests import Back, Ready, Request
from unoflip_protocol.messages.updates import Bye, Player, Reply


def connected(operator):
    client = Client(Applicant("Ann"), operator, started_host=False)
    client.hear(StatusChanged("connected"), 0)
    return client


def requests(client, news):
    asked = [output for output in client.hear(news, 0) if isinstance(output, Request)]
    for request in asked:
        client.sent(request)
    return asked


def test_a_bot_gets_ready_and_takes_its_seat_back_but_asks_only_once_at_a_time():
    game, bot = position("red 3", ["blue 1", "green 2"]), connected("bot")
    players = [Player(0, "Ann", 0, "stand_in"), Player(1, "Bo", 0, "here")]
    assert requests(bot, told(game, 0, players=players)) == [Back()]
    assert requests(bot, told(game, 0, players=players)) == []
    game.stop()
    assert requests(bot, told(game, 0)) == [Ready()]
    assert requests(bot, told(game, 0)) == requests(bot, Reply(0)) == []
    assert requests(bot, told(game, 0, round=2)) == [Ready()]


@pytest.mark.parametrize(("operator", "forced"), [("pipe", True), ("bot", False)])
def test_only_a_bot_makes_its_forced_moves_itself(operator, forced):
    game, client = position("red 3", ["blue 1", "green 2"], draw="green 7"), connected(operator)
    client.hear(told(game, 0, game.apply(0, DRAW)), 0)
    assert (client.deadline is not None) == bool(client.tick(60)) == forced


@pytest.mark.parametrize(("operator", "tries"), [("person", 3), ("pipe", 1), ("bot", 0)])
def test_how_often_a_pin_is_asked_for(operator, tries):
    client = connected(operator)
    asked = 0
    while asked < 3 and (question := client.entry.question_after(Bye("pin", ""))):
        asked += client.entry.answer(question, "1")
    assert asked == tries and client.entry.question_after(Bye("full", "")) is None


def test_a_move_that_could_not_be_sent_is_not_on_its_way():
    client = connected("person")
    client.hear(told(position("red 3", ["blue 1", "green 2"]), 0), 0)
    client.sent(move := client.moves.make(DRAW))
    assert client.moves.waiting
    client.hear(StatusChanged("reconnecting"), 0)
    client.sent(move)
    assert not client.moves.waiting
