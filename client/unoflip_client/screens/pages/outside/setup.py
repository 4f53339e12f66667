"""The form that starts a table, for friends or against bots."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from unoflip_client.model.plan import FIREWALL, SOLO_BOTS, SPEEDS, Applicant, Hosting, speed_name
from unoflip_client.profile import Profile
from unoflip_client.screens.pages.rule_form import RuleChoice, stepped
from unoflip_client.screens.toolkit.choices import Item
from unoflip_client.screens.toolkit.dialogs import Form, Question
from unoflip_client.screens.toolkit.field import Field
from unoflip_client.screens.toolkit.shell import Shell
from unoflip_net.bots import DEFAULT_LEVEL, LEVELS
from unoflip_net.engine.rules import MAX_PLAYERS, Rules
from unoflip_net.engine.scoring import scoring_of
from unoflip_net.text import MAX_PIN, MAX_TITLE, checked, clean
from unoflip_protocol.messages.guests import NOT_ENCRYPTED

TURN_TIMES = (0, 15, 30, 60, 120)


class Setup(Form):
    def __init__(
        self,
        shell: Shell,
        profile: Profile,
        applicant: Applicant,
        solo: bool,
        start: Callable[[Applicant, Hosting], object],
    ) -> None:
        super().__init__(shell, "Play against bots" if solo else "Host a table", self._items)
        self._applicant = replace(applicant)
        self._hosting = Hosting(
            solo=solo,
            title=applicant.usual_title,
            bots=SOLO_BOTS if solo else 0,
            bot_level=DEFAULT_LEVEL,
            turn_time=0,
            pace=SPEEDS["normal"],
        )
        self._rules = profile.usual_rules()
        self._rule_choice = RuleChoice(shell, profile, lambda: self._rules, self._change_rules)
        self._on_start = start

    def _change_rules(self, rules: Rules) -> None:
        self._rules = rules

    def _start(self) -> None:
        self._on_start(self._applicant, replace(self._hosting, rules=self._rules))

    def _items(self) -> list[Item]:
        hosting, step = self._hosting, self._step
        bots = range(hosting.fewest_bots, MAX_PLAYERS)
        length = ["target", "rounds"] if scoring_of(self._rules).keeps_totals else []
        items = [
            Item("Start", self._start, "s"),
            Item("Bots", value=str(hosting.bots), adjust=partial(step, "bots", bots)),
            Item(
                "Their level",
                value=str(hosting.bot_level),
                adjust=partial(step, "bot_level", LEVELS),
            ),
            Item(
                "Their speed",
                value=speed_name(hosting.pace or 0),
                adjust=partial(step, "pace", tuple(SPEEDS.values())),
            ),
            *self._rule_choice.items(["preset", "partners", "scoring", *length]),
            Item("All the rules…", self._rule_choice.open, "o"),
        ]
        if hosting.solo:
            return items
        items[0].note = FIREWALL
        clock = f"{hosting.turn_time} seconds" if hosting.turn_time else "none"
        return [
            *items,
            Item("Turn clock", value=clock, adjust=partial(step, "turn_time", TURN_TIMES)),
            Item(
                "Hints among people",
                value="yes" if hosting.hints else "no",
                adjust=partial(step, "hints", (None, True)),
            ),
            Item("Title", self._ask_title, value=hosting.title or ""),
            Item("PIN", self._ask_pin, value=self._applicant.pin or "none"),
            Item(
                "Guests over ssh",
                value="yes" if hosting.ssh else "no",
                adjust=partial(step, "ssh", (None, True)),
                note="They need nothing installed. It opens a second port on this laptop.",
            ),
            Item(
                "Guests on phones",
                value="yes" if hosting.web else "no",
                adjust=partial(step, "web", (None, True)),
                note=f"They scan a code. {NOT_ENCRYPTED}",
            ),
        ]

    def _step(self, setting: str, values: range | tuple[object, ...], step: int) -> None:
        setattr(self._hosting, setting, stepped(values, getattr(self._hosting, setting), step))

    def _ask_title(self) -> None:
        def answer(text: str) -> None:
            self._hosting.title = checked(text, "title", MAX_TITLE)

        field = Field(MAX_TITLE, self._hosting.title or "")
        self.shell.open(
            Question(self.shell, "Title", "Others see it in their list.", field, answer)
        )

    def _ask_pin(self) -> None:
        def answer(text: str) -> None:
            self._applicant.pin = clean(text) or None

        text = "Only those who know it can join or watch. Leave it empty for none."
        field = Field(MAX_PIN, self._applicant.pin or "")
        self.shell.open(Question(self.shell, "PIN", text, field, answer))
