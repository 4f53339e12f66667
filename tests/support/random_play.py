"""Random rules and random legal play, from a seed."""

from msgspec import inspect, structs

from unoflip_net.engine.rules import Rules


def random_rules(rng, **fixed):
    """Any combination of the options, so that a new option is covered without a change here."""
    options = {"hand_size": rng.randint(1, 10)}
    for field in inspect.type_info(Rules).fields:
        if isinstance(field.type, inspect.BoolType):
            options[field.name] = rng.random() < 0.5
        elif isinstance(field.type, inspect.LiteralType):
            options[field.name] = rng.choice(field.type.values)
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
