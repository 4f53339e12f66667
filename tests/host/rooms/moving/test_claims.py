import pytest

from unoflip_protocol.messages import requests as rq


def spare_laptop(lan, name):
    spare = lan.add("Spare")
    spare.applicant.name = name
    return spare.launch(lan.hosts[0].player)


@pytest.mark.parametrize("bots", [0, 7])
def test_an_empty_seat_moves_when_the_owner_agrees_even_at_a_full_table(playing, bots):
    lan, ann, bo, cy = playing("Ann", "Bo", "Cy", bots=bots)
    seat, hand = bo.id, bo.table.view.hand
    bo.quit()
    spare = spare_laptop(lan, "Bo")
    assert not spare.ask(rq.Claim(seat)).error and not spare.table.view.hand
    assert cy.ask(rq.Answer(ann.proposal.id, True)).error == "stale"
    ann.answer(True)
    assert (spare.id, spare.table.view.hand) == (seat, hand)
    assert "Bo 2" not in [member.name for member in cy.room.members]
    assert spare.launch().id == seat and bo.launch().bye.reason == "kicked"


@pytest.mark.parametrize("ending", ["no", "its player returns", "the claimant goes"])
def test_a_claim_can_come_to_nothing(playing, ending):
    lan, ann, bo = playing("Ann", "Bo")
    bo.quit()
    spare = spare_laptop(lan, "Bo")
    spare.ask(rq.Claim(bo.id))
    {
        "no": lambda: ann.answer(False),
        "its player returns": bo.launch,
        "the claimant goes": spare.quit,
    }[ending]()
    assert ann.proposal is None and spare.id != bo.id and not spare.table.view.hand


def test_only_an_empty_seat_can_be_asked_for_and_only_by_somebody_without_one(playing):
    lan, _, bo, cy = playing("Ann", "Bo", "Cy", bots=1)
    spare = spare_laptop(lan, "Dee")
    assert {spare.ask(rq.Claim(member)).error for member in (bo.id, 2, 99)} == {"no_such_member"}
    bo.quit()
    assert cy.ask(rq.Claim(bo.id)).error == "not_now"


def test_a_headless_table_points_to_its_organiser(playing):
    lan, _, bo, _ = playing("Server", "Bo", "Cy", headless=True)
    bo.quit()
    assert "admin reseat" in spare_laptop(lan, "Bo").ask(rq.Claim(bo.id)).message


def test_a_players_own_code_moves_their_seat_once(playing):
    _, ann, bo = playing("Ann", "Bo")
    code = bo.ask(rq.SeatCode()).code
    assert ann.host.join("Anybody", code=code).id == bo.id and bo.bye.reason == "replaced"
    assert ann.host.join("Again", code=code).bye.reason == "code"
    assert ann.host.join("Eye", watch=True).ask(rq.SeatCode()).error == "no_seat"


def test_a_token_that_the_successor_doesnt_know_asks_for_its_seat(playing):
    lan, ann, bo, cy = playing("Ann", "Bo", "Cy")
    lan.split(bo)  # so his copy misses Cy's move to another laptop
    spare = lan.add("Spare")
    spare.applicant.code = cy.ask(rq.SeatCode()).code
    spare.launch(ann)
    ann.die()
    lan.split()
    lan.wait(10)
    bo.take_over()
    lan.step()
    assert not spare.table.view.hand and bo.proposal.seat == cy.id
    bo.answer(True)
    assert spare.id == cy.id and spare.table.view.hand


def test_a_player_who_fills_in_as_owner_cant_help_herself_to_a_seat(playing):
    lan, ann, mal, cy = playing("Ann", "Mal", "Cy")
    ann.quit(), cy.quit()
    lan.wait(11)
    spare = spare_laptop(lan, "Ann")
    assert mal.room.owner == mal.id and spare.ask(rq.Claim(ann.id)).error == "not_owner"
    spare.peer.address = mal.address
    assert spare.ask(rq.Claim(cy.id)).error == "not_owner"
