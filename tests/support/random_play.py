"""Random rules and random legal play, from a seed."""

from msgspec import inspect, structs

from unoflip_net.engine.rules import PLAYERS_IN_PAIRS, Rules


def random_rules(rng, players, **fixed):
    """Any options that so many can play. A new switch or choice is covered with no change here."""
    options = {
        "hand_size": rng.randint(1, 10),
        "draw_color_limit": rng.choice([None, None, 1, 3, 20]),
        "uno_penalty": rng.choice([2, 2, 0, 1, 10]),
    }
    for field in inspect.type_info(Rules).fields:
        if isinstance(field.type, inspect.BoolType):
            options[field.name] = rng.random() < 0.5
        elif isinstance(field.type, inspect.LiteralType):
            options[field.name] = rng.choice(field.type.values)
    if players not in PLAYERS_IN_PAIRS:
        options["partners"] = False
    return Rules(**options | fixed)


def random_choice(actions, rng):
    """Mostly a play, so that rounds end; and half of the UNO calls are forgotten."""
    plays = [action for action in actions if action.do == "play"]
    action = rng.choice(plays if plays and rng.random() < 0.9 else actions)
    return structs.replace(action, uno=action.uno and rng.random() < 0.5)


def random_move(game, rng):
    seats = [seat for seat in range(len(game.state.hands)) if game.legal_actions(seat)]
    seat = rng.choice(seats) if rng.random() < 0.3 else game.turn
    return seat, random_choice(game.legal_actions(seat), rng)
