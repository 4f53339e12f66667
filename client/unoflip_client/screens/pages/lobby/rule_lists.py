"""A table's rules as short lists, for a lobby that has no room for their sentences."""

from unoflip_net.engine.rules import PRESETS, STANDARD, Rules, differences
from unoflip_net.option_words import option_label, value_words


def _changes(rules: Rules, base: Rules) -> list[str]:
    """A few words for each option in which the rules differ from others."""
    changes = []
    for option, value in differences(rules, base).items():
        if value is True:
            changes.append(option_label(option))
        else:
            changes.append(f"{option_label(option)}: {value_words(option, value)}")
    return changes


def short_list(rules: Rules) -> list[str]:
    return _changes(rules, STANDARD) or [f"Standard, to {rules.target} points."]


def list_by_preset(rules: Rules) -> list[str]:
    """The nearest set of rules, and what differs from it."""
    name = min(PRESETS, key=lambda preset: len(differences(rules, PRESETS[preset])))
    return [f"Set of rules: {name}", *_changes(rules, PRESETS[name])]
