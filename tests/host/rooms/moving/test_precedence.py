from itertools import product

import pytest

from unoflip_host.rooms.moving.precedence import RULES, HostFacts, Meeting, decide


def meeting(ours=None, theirs=None, **facts):
    level = {"rounds": 5, "own_rounds": 0, "people": 2, "attended": False}
    return Meeting(
        ours=HostFacts(**{"fingerprint": "a"} | level | (ours or {})),
        theirs=HostFacts(**{"fingerprint": "b"} | level | (theirs or {})),
        **facts,
    )


WE_GO, THEY_GO = {"yields_to": "b"}, {"yields_to": "a"}
OWN = {"own_rounds": 1}
CASES = [
    ("both_would_go", "stay", meeting(WE_GO | OWN, THEY_GO, is_agreed=True)),
    ("both_would_go", "go", meeting(WE_GO | OWN, THEY_GO | OWN, is_agreed=True)),
    ("both_would_go_in_a_chain", "wait", meeting(WE_GO, {"yields_to": "c"})),
    ("the_other_is_going", "stay", meeting({"people": 0}, THEY_GO | OWN)),
    ("a_person_agreed", "go", meeting(WE_GO | OWN, is_agreed=True, is_listed=False)),
    ("the_other_is_unlisted", "stay", meeting({"people": 1}, OWN, is_listed=False)),
    ("the_other_is_unlisted", "ask", meeting(is_listed=False, others_are_here=False)),
    ("rounds_would_be_lost", "stay", meeting(OWN | {"people": 0}, OWN, others_have_come=False)),
    ("behind_and_unvisited", "go", meeting({"people": 3}, OWN, others_have_come=False)),
    ("fewer_people", "go", meeting({"people": 1, "attended": True})),
    ("no_tie_to_break", "stay", meeting({}, OWN | {"attended": True})),
    ("no_tie_to_break", "stay", meeting({"people": 3}, {"attended": True})),
    ("both_are_attended", "ask", meeting({"attended": True}, {"attended": True})),
    ("one_is_far_behind", "go", meeting({"attended": True}, {"rounds": 7})),
    ("only_one_is_attended", "stay", meeting({"attended": True}, {"rounds": 6})),
    ("one_is_a_round_behind", "stay", meeting({"rounds": 6})),
    ("order_of_fingerprints", "go", meeting()),
]


@pytest.mark.parametrize(("rule", "verdict", "facts"), CASES)
def test_each_rule(rule, verdict, facts):
    assert decide(facts) == (verdict, rule)


def test_every_rule_has_a_case():
    assert {rule for rule, _, _ in CASES} == {rule.__name__ for rule in RULES}


def test_a_host_never_gives_way_to_an_older_one_that_would_go_by_fingerprint():
    higher = {"fingerprint": "c", "yields_to": "b"}
    facts = meeting(higher, OWN | {"yields_to": "c"}, knows_these_rules=False)
    assert decide(facts).verdict == "stay"


def test_of_two_hosts_that_have_both_announced_it_exactly_one_goes():
    for ours, theirs in product(range(3), repeat=2):
        one = meeting(
            WE_GO | {"own_rounds": ours}, THEY_GO | {"own_rounds": theirs}, is_agreed=True
        )
        other = Meeting(ours=one.theirs, theirs=one.ours, is_agreed=True)
        assert {decide(one).verdict, decide(other).verdict} == {"stay", "go"}
