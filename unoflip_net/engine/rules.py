"""Every option of the game, and the presets."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, structs

from unoflip_net.engine.cards import DECK_SIZE

MIN_PLAYERS = 2
MAX_PLAYERS = 10

Seat = Annotated[int, Meta(ge=0, lt=MAX_PLAYERS)]
CardCount = Annotated[int, Meta(ge=0, le=DECK_SIZE)]
BluffMode = Literal["enforced", "free", "challenge"]


class Rules(Struct, frozen=True, kw_only=True):
    """One value for every option of the game. The defaults are the `standard` preset."""

    deck: Literal["shuffled", "printed"] = "shuffled"
    hand_size: Annotated[int, Meta(ge=1, le=10)] = 7
    show_backs: bool = True
    wild_draw_two: BluffMode = "enforced"
    wild_draw_color: BluffMode = "challenge"
    draw_color_guilt: Literal["playable", "color"] = "playable"
    wild_stops_draw_color: bool = True
    two_player_reverse_skips: bool = True
    stacking: bool = False
    seven_swap: bool = False
    jump_in: bool = False
    draw_until_playable: bool = False
    force_play: bool = False
    scoring: Literal["points", "lowest", "single"] = "points"
    target: Annotated[int, Meta(ge=1, le=1_000_000)] = 500
    rounds: Annotated[int, Meta(ge=1, le=1_000_000)] | None = None

    def bluff_mode(self, wild: str) -> BluffMode:
        return self.wild_draw_two if wild == "wild_draw_two" else self.wild_draw_color


STANDARD = Rules()
PRESETS = {
    "standard": STANDARD,
    "mattel": Rules(
        deck="printed",
        wild_draw_two="challenge",
        draw_color_guilt="color",
        wild_stops_draw_color=False,
    ),
    "party": Rules(wild_draw_two="challenge", stacking=True, seven_swap=True, jump_in=True),
}


def make_rules(options: Mapping[str, Any]) -> Rules:
    """Rules from valid options, on top of their `preset`."""
    changes = dict(options)
    preset = PRESETS[changes.pop("preset", "standard")]
    if changes.get("rounds") is not None:
        changes.setdefault("scoring", "lowest")
    return structs.replace(preset, **changes)


def differences(rules: Rules, usual: Rules = STANDARD) -> dict[str, Any]:
    """The options that are not as in `usual`."""
    options = structs.asdict(rules)
    return {key: value for key, value in options.items() if value != getattr(usual, key)}
