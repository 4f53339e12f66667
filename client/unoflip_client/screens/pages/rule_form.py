"""Choosing the rules: every option, as items for a form."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

from msgspec import inspect, structs

from unoflip_client.profile import Profile
from unoflip_client.screens.toolkit.choices import Item
from unoflip_client.screens.toolkit.dialogs import Form, Question
from unoflip_client.screens.toolkit.field import Field
from unoflip_client.screens.toolkit.shell import Shell
from unoflip_net.config.rule_files import RULE_SCHEMA, with_option
from unoflip_net.engine.rules import PRESETS, STANDARD, Rules
from unoflip_net.errors import UnoflipError
from unoflip_net.option_words import OTHER_OPTIONS, POPULAR_OPTIONS, option_label, value_words
from unoflip_net.rulebook import describe_option

# What the arrows step through. Any other number can be typed.
_NUMBERS: dict[str, Sequence[int | None]] = {
    "hand_size": range(1, 11),
    "target": (100, 200, 300, 500, 750, 1000),
    "uno_penalty": range(11),
    "draw_color_limit": (None, 3, 5, 8, 10, 15, 20),
    "rounds": (None, 1, 2, 3, 4, 5, 10),
}


def stepped(values: Sequence[Any], value: Any, step: int) -> Any:
    """The value that an arrow key leads to. From one that isn't listed, that is the first."""
    if value not in values:
        return values[0]
    return values[(values.index(value) + step) % len(values)]


class RuleChoice:
    """Makes the items that show some rules, and calls `change` with each new choice."""

    def __init__(
        self,
        shell: Shell,
        profile: Profile,
        rules: Callable[[], Rules],
        change: Callable[[Rules], object],
    ) -> None:
        self._shell = shell
        self._profile = profile
        self._rules = rules
        self._change = change

    def open(self) -> None:
        def items() -> list[Item]:
            keep = partial(self._shell.prose.commit, self._save)
            save = Item("Save these as my house rules", keep, "s")
            more = Item(
                "More",
                self._open_more,
                "m",
                note="The deck, the deal, bluffs and other fine print.",
            )
            return [*self.items(["preset", *POPULAR_OPTIONS]), more, save]

        self._shell.open(Form(self._shell, "Rules", items))

    def _open_more(self) -> None:
        self._shell.open(Form(self._shell, "More rules", partial(self.items, OTHER_OPTIONS)))

    def items(self, options: Iterable[str]) -> list[Item]:
        return [self._preset() if key == "preset" else self._option(key) for key in options]

    def _preset(self) -> Item:
        rules = self._rules()
        fitting = (name for name in PRESETS if with_option(rules, "preset", name) == rules)
        name = next(fitting, "my own")
        return Item(
            "Set of rules",
            value=name,
            adjust=lambda step: self._set("preset", stepped(list(PRESETS), name, step)),
            note="Mattel follows the box. Party adds stacking, seven swap and jump in.",
        )

    def _option(self, key: str) -> Item:
        kind, value = RULE_SCHEMA[key], getattr(self._rules(), key)
        choices: Sequence[object] = (False, True)
        if key in _NUMBERS:
            choices = _NUMBERS[key]
        elif isinstance(kind, inspect.LiteralType):
            choices = kind.values
        shown = value_words(key, value)
        if value != getattr(STANDARD, key):
            shown += " *"
        return Item(
            option_label(key),
            partial(self._ask_number, key) if key in _NUMBERS else None,
            value=shown,
            adjust=lambda step: self._set(key, stepped(choices, value, step)),
            note=_note(key, value),
        )

    def _ask_number(self, key: str) -> None:
        answer = partial(self._set, key)
        question = Question(self._shell, option_label(key), "Type a number.", Field(9), answer)
        self._shell.open(question)

    def _set(self, key: str, value: object) -> None:
        self._change(with_option(self._rules(), key, value))

    def _save(self) -> None:
        try:
            self._profile.save_rules(self._rules())
            self._shell.notify("Saved: the tables that you start will have these rules.")
        except UnoflipError as error:
            self._shell.notify(str(error))


def _note(key: str, value: object) -> str:
    """An option's sentence. A house rule is explained even while it is off."""
    if value is False and getattr(STANDARD, key) is False:
        value = True
    sentence = describe_option(structs.replace(STANDARD, **{key: value}), key)
    return sentence or "With a number of rounds, the match ends after them and not at a score."
