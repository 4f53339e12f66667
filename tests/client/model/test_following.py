import pytest

from unoflip_client.model.room.following import Copies, Following
from unoflip_protocol.limits import TAKEOVER_SECONDS
from unoflip_protocol.messages.courses import Course
from unoflip_protocol.messages.outlines import Outline
from unoflip_protocol.messages.succession import Laptop
from unoflip_protocol.messages.updates import Contender, Info, Standby

LAPTOPS = [Laptop(name, ("10.0.0.1",), 1) for name in ("lost", "stale", "current")]


def course(hosts):
    result = Course()
    for host in hosts:
        result = result.with_round(host, attended=True)
    return result


def copy(hosts, game=b"game"):
    return Standby("", ("lost",), LAPTOPS, len(hosts), game, course=course(hosts))


def info(hosts):
    contender = Contender(course(hosts), Outline(), True)
    return Info(1, "", "", "table", "playing", 2, 10, False, (), len(hosts), contender=contender)


ANSWERS = {"lost": info(""), "unlisted": info("aab"), "stale": info("acc"), "current": info("aa")}


@pytest.mark.parametrize(
    ("answering", "seconds", "chosen"),
    [
        ("current lost", TAKEOVER_SECONDS, "lost"),
        ("current", TAKEOVER_SECONDS - 1, None),
        ("stale current", TAKEOVER_SECONDS, "current"),
        ("unlisted stale", TAKEOVER_SECONDS, "stale"),
        ("unlisted", 600, None),
    ],
)
def test_which_host_is_followed(answering, seconds, chosen):
    following = Following("lost", Copies(copy("aa")), was_connected=True)
    following.seconds_lost = seconds
    assert following.choose({name: ANSWERS[name] for name in answering.split()}) == chosen


@pytest.mark.parametrize(
    ("heard", "later", "best"),
    [
        ("a aa aab", "", "aab"),
        ("aa a", "aa", "aa"),  # there is no slack of one round
        ("aaa a ab", "aaa", "ab"),
        ("aaa aa a", "aaa", "aaa"),
        ("ab ac ad", "ab ac", "ad"),
        ("aaa a aaab", "", "aaab"),
    ],
)
def test_which_copies_are_kept(heard, later, best):
    copies = Copies()
    for hosts in heard.split():
        told = copies.receive(copy(hosts))
    assert copies.later == [copy(hosts) for hosts in later.split()]
    assert (copies.best, bool(told)) == (copy(best), bool(later))


def test_a_copy_without_a_game_is_told_of_once():
    copies = Copies(copy("aa", game=b""))
    assert not copies.receive(copy("a")).can_take_over and copies.receive(copy("a")) is None


def test_a_copy_from_an_older_host_compares_by_number():
    copies = Copies(Standby("", ("lost",), LAPTOPS, 3, b"game"))
    assert copies.receive(copy("a")).kept.own_rounds == 2
