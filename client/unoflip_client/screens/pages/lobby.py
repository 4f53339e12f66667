"""Before a match: who is here, the rules, and how others join."""

from unoflip_client.model.plan import FIREWALL
from unoflip_client.model.play.ending import tally
from unoflip_client.model.room import invitations, pacing, readiness, renaming
from unoflip_client.screens.pages.game import GameContext, GamePage
from unoflip_client.screens.pages.rule_form import RuleChoice
from unoflip_client.screens.toolkit.canvas import Canvas, fit, wrap
from unoflip_client.screens.toolkit.choices import Item
from unoflip_client.screens.toolkit.dialogs import Menu
from unoflip_client.screens.toolkit.keys import Key
from unoflip_net.bots import DEFAULT_LEVEL, LEVELS
from unoflip_net.engine.cards import spoken
from unoflip_net.engine.rules import MAX_PLAYERS, MIN_PLAYERS, PRESETS, Rules, differences
from unoflip_net.option_words import option_label, value_words
from unoflip_net.rulebook import describe_differences
from unoflip_net.text import counted, in_sentence, listed
from unoflip_protocol.messages.guests import FIRST_QUESTION
from unoflip_protocol.messages.requests import AddBot, Start
from unoflip_protocol.messages.standings import winners
from unoflip_protocol.messages.updates import MemberView

WIDEST = 116


class Lobby(GamePage):
    def __init__(self, game: GameContext) -> None:
        super().__init__(game)
        self._rules = RuleChoice(
            game.shell,
            game.visit.profile,
            lambda: game.room.rules,
            lambda rules: game.send(game.client.set_rules(rules)),
        )

    def keys(self) -> list[Key]:
        game = self.game
        if not game.situation.is_owner:
            return game.ready_key("ready", "not ready") + self._name_key() + game.common_keys()
        keys = [
            Key("enter s", "start", game.settled(game.asks(Start()))),
            *game.ready_key("ready", "wait", "r"),
            Key("b", "add bot", self._choose_bot),
            Key("k", "kick", game.menu.choose_to_remove),
            Key("o", "rules", self._rules.open),
        ]
        if invitations.ssh_switch(game.situation):
            keys.append(Key("i", "ssh", game.menu.switch_ssh))
        return keys + self._name_key() + game.common_keys()

    def _name_key(self) -> list[Key]:
        game = self.game
        if game.client.moving.offer or not renaming.can_rename(game.situation):
            return []  # while a question is open, this key says no
        return [Key("n", "name", game.menu.ask_for_name, extra=True)]

    def _choose_bot(self) -> None:
        levels = [DEFAULT_LEVEL, *(level for level in LEVELS if level != DEFAULT_LEVEL)]
        items = [
            Item(level.capitalize(), self.game.asks(AddBot(level)), level[0]) for level in levels
        ]
        self.game.shell.open(Menu(self.game.shell, "Add a bot", items))

    def _players(self) -> list[MemberView]:
        return [member for member in self.game.room.members if member.role != "spectator"]

    def draw(self, canvas: Canvas) -> None:
        self.draw_header(canvas, right="LOBBY")
        width = min(canvas.width, WIDEST)
        sheet = canvas.area((canvas.width - width) // 2, 1, width, canvas.height - 3)
        height = max(MAX_PLAYERS + 6, sheet.height * 3 // 5)
        left = sheet.area(0, 0, width * 9 // 20, height)
        self._draw_players(left.panel(f"Players: {len(self._players())} of {MAX_PLAYERS}"))
        right = sheet.area(left.width, 0, width - left.width, height)
        if self.game.room.addresses:
            self._draw_invitation(right.area(0, 0, right.width, 6).panel("To join, run"))
            right = right.area(0, 6, right.width, height)
        if command := invitations.ssh_invitation(self.game.room):
            panel = right.area(0, 0, right.width, 4).panel("With nothing installed, run")
            panel.put(0, 0, command, canvas.theme.key)
            panel.put(0, 1, FIRST_QUESTION, canvas.theme.dim)
            right = right.area(0, 4, right.width, height)
        self._draw_rules(right.panel("Rules"))
        talk = sheet.area(2, height, width - 4, sheet.height)
        if advice := self.game.client.lobby.advice:
            used = talk.paragraph(0, advice, canvas.theme.warning)
            talk = talk.area(0, used, talk.width, talk.height)
        self.game.log.draw(talk, moves=False)
        self.draw_prompt(
            canvas.area(0, canvas.height - 2, canvas.width, 1), self._prompt(), canvas.theme.accent
        )
        if self.game.client.lobby.unreached:
            self.draw_hint(canvas, FIREWALL)

    def _draw_players(self, panel: Canvas) -> None:
        room, theme, players = self.game.room, panel.theme, self._players()
        for y, member in enumerate(players[:MAX_PLAYERS]):
            if member.bot:
                state, style = f"{member.bot} bot", theme.dim
            elif not member.connected:
                state, style = "away", theme.warning
            elif member.ready:
                state, style = " ready ", theme.card["green"]
            else:
                state, style = "not ready", theme.dim
            end = panel.right(y, fit(state, 12), style)
            roles = {"you": self.game.situation.member, "host": room.owner}
            notes = ", ".join(role for role, who in roles.items() if who == member.id)
            x = panel.put(0, y, fit(member.name, end - len(notes) - 2), "bold")
            panel.put(x + 1, y, notes, theme.key)
        for y in range(len(players), MAX_PLAYERS):
            panel.put(0, y, "·", theme.dim)
        for key in self._name_key():  # the footer may have no room for it
            button = panel.area(0, MAX_PLAYERS, panel.width, 1)
            button.spans(0, 0, [(key.cap, theme.key), (" change your name", theme.dim)])
            button.on_click(key.press)
        notes_below = []
        if so_far := tally(players):
            notes_below.append(so_far)
        elif names := [in_sentence(row.name) for row in winners(room.standings)]:
            notes_below.append(f"{listed(names)} won the last match.")
        if watching := len(room.members) - len(players):
            notes_below.append(f"{counted(watching, 'spectator')}.")
        panel.paragraph(MAX_PLAYERS + 1, " ".join(notes_below), theme.dim)

    def _draw_invitation(self, panel: Canvas) -> None:
        room, theme = self.game.room, panel.theme
        panel.put(0, 0, "unoflip join", theme.key)
        panel.put(0, 1, "or, if that finds nothing:", theme.dim)
        panel.put(0, 2, f"unoflip join {room.addresses[0]}", theme.key)
        if room.private:
            panel.put(0, 3, invitations.pin_text(self.game.situation))
        elif room.addresses[1:]:
            panel.put(0, 3, fit(f"or {', '.join(room.addresses[1:])}", panel.width), theme.dim)

    def _draw_rules(self, panel: Canvas) -> None:
        room, text = self.game.room, panel.area(2, 0, panel.width, panel.height)
        timing = []
        if length := pacing.length_text(room.rules, len(self._players())):
            timing.append(length)
        if room.turn_time:
            timing.append(f"You have {room.turn_time:g} seconds for a move.")
        bullets = describe_differences(room.rules) or [f"Standard, to {room.rules.target} points."]
        if sum(len(wrap(bullet, text.width)) for bullet in bullets + timing) > panel.height:
            bullets = [_in_brief(room.rules), "Press ? to read what that means."]
        y = 0
        for bullet in bullets + timing:
            panel.put(0, y, "•", panel.theme.dim)
            y = text.paragraph(y, bullet)

    def _prompt(self) -> str:
        situation, players = self.game.situation, self._players()
        if len(players) < MIN_PLAYERS and situation.is_owner:
            return "Waiting for players. Press b to add a bot."
        if len(players) < MIN_PLAYERS:
            return "Waiting for players."
        if situation.is_owner:
            return "Press Enter to start when everybody is here."
        if readiness.is_due(situation):
            return "Press Enter when you are ready."
        return readiness.waiting_text(situation)


def _in_brief(rules: Rules) -> str:
    """The rules in one sentence: the nearest preset, and what differs from it."""
    name = min(PRESETS, key=lambda preset: len(differences(rules, PRESETS[preset])))
    changes = differences(rules, PRESETS[name]).items()
    brief = "; ".join(
        f"{option_label(key).lower()}: {value_words(key, value)}" for key, value in changes
    )
    if name == "standard":
        return f"Standard, but {brief}." if brief else "Standard."
    preset = name.capitalize()
    options = ", ".join(spoken(option) for option in differences(PRESETS[name]))
    if brief:
        return f"{preset} (it changes {options}), but {brief}."
    return f"{preset} (it changes {options})."
