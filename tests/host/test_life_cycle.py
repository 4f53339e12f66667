import re
from pathlib import Path
from typing import get_args

import pytest

from unoflip_host.model.life_cycle import TRANSITIONS, HostState, saved_state, write_state
from unoflip_host.model.schema import Config, SavedRoom
from unoflip_net.engine.rules import STANDARD

RUNNING = ("dormant", "inherited", "live")


@pytest.mark.parametrize("state", get_args(HostState))
def test_a_file_gives_back_the_state_that_it_was_left_in(state):
    room = SavedRoom(game="", config=Config(title="", rules=STANDARD))
    write_state(room, state)
    assert saved_state(room) == ("stopped" if state in RUNNING else state)


def test_the_architecture_page_draws_every_transition():
    page = (Path(__file__).parents[2] / "docs/code/architecture.md").read_text(encoding="utf-8")
    diagram = page.split("## A host's states")[1].split("```")[1]
    drawn = set(re.findall(r"(\w+) --> (\w+): (\w+)", diagram))
    assert drawn == {
        (*step, event) for event, steps in TRANSITIONS.items() for step in steps.items()
    }
