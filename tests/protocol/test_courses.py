import pytest

from unoflip_protocol.limits import MAX_STRETCHES
from unoflip_protocol.messages.courses import Course


def course(rounds):
    """A letter is a round that the host of that name scored: in capitals, with no person in it.

    A dot is a round without an id.
    """
    result = Course(rounds.count("."))
    for letter in rounds.lstrip("."):
        result = result.with_round(letter.lower(), attended=letter.islower())
    return result


@pytest.mark.parametrize(
    ("one", "other", "only_in_one", "only_in_other"),
    [
        ("aab", "aab", 0, 0),
        ("aa", "aabbb", 0, 3),
        ("aaa", "aabb", 1, 2),
        ("abc", "adc", 2, 2),
        ("", "a", 0, 1),
        ("aaAA", "aab", 0, 1),
        ("aAa", "a", 2, 0),
        ("...", "aaaa", 0, 1),
        ("..a", "..b", 1, 1),
    ],
)
def test_what_each_of_two_courses_would_lose(one, other, only_in_one, only_in_other):
    assert course(one).missing_from(course(other)) == only_in_one
    assert course(other).missing_from(course(one)) == only_in_other


def test_a_course_stays_small():
    assert len(course("a" * 1000).stretches) == 1
    long = course("ab" * MAX_STRETCHES)
    assert (
        len(long.stretches) == MAX_STRETCHES and long.missing_from(course("ab")) == long.rounds - 2
    )
