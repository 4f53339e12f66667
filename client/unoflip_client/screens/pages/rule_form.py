"""Choosing the rules: every option, as items for a form."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

from msgspec import inspect, structs

from unoflip_client.profile import Profile
from unoflip_client.screens.toolkit.dialogs import Form, Item, Question
from unoflip_client.screens.toolkit.page import Field
from unoflip_client.screens.toolkit.shell import Shell
from unoflip_net.config.rule_files import RULE_SCHEMA, with_option
from unoflip_net.engine.rules import PRESETS, STANDARD, Rules
from unoflip_net.errors import UnoflipError
from unoflip_net.option_words import option_label, value_words
from unoflip_net.rulebook import describe_differences

# What the arrows step through. Any other number can be typed.
_NUMBERS: dict[str, Sequence[int | None]] = {
    "hand_size": range(1, 11),
    "target": (100, 200, 300, 500, 750, 1000),
    "rounds": (None, 1, 2, 3, 4, 5, 10),
}


def stepped(values: Sequence[Any], value: Any, step: int) -> Any:
    return values[(values.index(value) + step) % len(values) if value in values else 0]


class RuleChoice:
    def __init__(
        self,
        shell: Shell,
        profile: Profile,
        rules: Callable[[], Rules],
        change: Callable[[Rules], object],
    ) -> None:
        self._shell, self._profile, self._rules, self._change = shell, profile, rules, change

    def open(self) -> None:
        def items() -> list[Item]:
            keep = partial(self._shell.prose.commit, self._save)
            save = Item("Save these as my house rules", keep, "s")
            return [*self.items(["preset", *Rules.__struct_fields__]), save]

        self._shell.open(Form(self._shell, "Rules", items))

    def items(self, options: Iterable[str]) -> list[Item]:
        return [self._preset() if key == "preset" else self._option(key) for key in options]

    def _preset(self) -> Item:
        rules = self._rules()
        name = next((n for n in PRESETS if with_option(rules, "preset", n) == rules), "my own")
        return Item(
            "Set of rules",
            value=name,
            adjust=lambda step: self._set("preset", stepped(list(PRESETS), name, step)),
            note="Mattel follows the box. Party adds stacking, seven swap and jump in.",
        )

    def _option(self, key: str) -> Item:
        kind, value = RULE_SCHEMA[key], getattr(self._rules(), key)
        values = kind.values if isinstance(kind, inspect.LiteralType) else (False, True)
        choices = _NUMBERS.get(key, values)
        label = option_label(key)
        ask = Question(self._shell, label, "Type a number.", Field(9), lambda n: self._set(key, n))
        return Item(
            label,
            (lambda: self._shell.open(ask)) if key in _NUMBERS else None,
            value=value_words(key, value) + " *" * (value != getattr(STANDARD, key)),
            adjust=lambda step: self._set(key, stepped(choices, value, step)),
            note=_note(key, value, stepped(choices, value, 1)),
        )

    def _set(self, key: str, value: object) -> None:
        self._change(with_option(self._rules(), key, value))

    def _save(self) -> None:
        try:
            self._profile.save_rules(self._rules())
            self._shell.notify("Saved: the tables that you start will have these rules.")
        except UnoflipError as error:
            self._shell.notify(str(error))


def _note(key: str, value: object, other: object) -> str:
    if value != getattr(STANDARD, key):
        return " ".join(describe_differences(structs.replace(STANDARD, **{key: value})))
    meaning = " ".join(describe_differences(structs.replace(STANDARD, **{key: other})))
    return f'Standard. With "{value_words(key, other)}": {meaning}'
