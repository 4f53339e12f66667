"""Before a match: who is here, the rules, and how others join."""

from functools import partial

from unoflip_client.model.lobby import match_length, renaming, seating
from unoflip_client.model.plan import FIREWALL
from unoflip_client.model.play.ending import tally, winners_names
from unoflip_client.model.play.partners import pair_letter
from unoflip_client.model.room import invitations, readiness
from unoflip_client.screens.drawing.bands import Band, stacked
from unoflip_client.screens.drawing.qr_code import qr_lines
from unoflip_client.screens.pages.compact import (
    MOST_NAMES,
    TALK_ROWS,
    Line,
    Scroller,
    SheetPage,
    bullets,
    lines_band,
)
from unoflip_client.screens.pages.game import GameContext
from unoflip_client.screens.pages.invitation import draw_code_beside
from unoflip_client.screens.pages.lobby.rule_lists import list_by_preset, short_list
from unoflip_client.screens.pages.lobby.seat_form import SeatForm
from unoflip_client.screens.pages.rule_form import RuleChoice
from unoflip_client.screens.toolkit.canvas import LARGE_WIDTH, Canvas, fit, wrap
from unoflip_client.screens.toolkit.choices import Item
from unoflip_client.screens.toolkit.dialogs import Menu
from unoflip_client.screens.toolkit.keys import Key
from unoflip_client.screens.toolkit.theme import Theme
from unoflip_net.bots import DEFAULT_LEVEL, LEVELS
from unoflip_net.engine.rules import MAX_PLAYERS, MIN_PLAYERS, Rules, differences
from unoflip_net.errors import UnoflipError
from unoflip_net.rulebook import describe_differences
from unoflip_net.text import counted, listed
from unoflip_protocol.messages.guests import FIRST_QUESTION
from unoflip_protocol.messages.requests import AddBot, Start
from unoflip_protocol.messages.updates import MemberView

WIDEST = 116


class Lobby(SheetPage):
    def __init__(self, game: GameContext) -> None:
        super().__init__(game)
        self._scroller = Scroller()
        self._rules = RuleChoice(
            game.shell, game.visit.profile, lambda: game.room.rules, self._set_rules
        )

    def _set_rules(self, rules: Rules) -> None:
        try:
            self.game.send(self.game.client.set_rules(rules))
        except UnoflipError as refusal:
            self.game.shell.notify(str(refusal))

    def _open_seats(self) -> None:
        self.game.shell.open(SeatForm(self.game))

    def keys(self) -> list[Key]:
        game = self.game
        if not game.situation.is_owner:
            return game.ready_key("ready", "not ready") + self._keys_for_everybody()
        keys = [
            Key("enter s", "start", game.settled(game.asks(Start()))),
            *game.ready_key("ready", "wait", "r"),
            Key("b", "add bot", self._choose_bot),
            Key("k", "kick", game.menu.choose_to_remove, extra=True),
            Key("o", "rules", self._rules.open),
        ]
        if longer := match_length.longer_match(game.situation):
            rounds = match_length.OFFERED_ROUNDS
            keys.append(
                Key(
                    str(rounds),
                    "rounds",
                    partial(self._set_rules, longer),
                    caption=f"{rounds} rounds",
                )
            )
        if seating.can_arrange(game.situation):
            keys.append(Key("a", "seats", self._open_seats, extra=not game.room.rules.partners))
        if invitations.web_switch(game.situation):
            keys.append(Key("p", "phones", game.menu.switch_web))
        if invitations.ssh_switch(game.situation):
            keys.append(Key("i", "ssh", game.menu.switch_ssh, extra=True))
        return keys + self._keys_for_everybody()

    def _keys_for_everybody(self) -> list[Key]:
        game, keys = self.game, self._name_key()
        has_ways_in_view = invitations.is_inviter(game.situation) and not game.room.web_port
        if not (game.situation.is_solo or has_ways_in_view):  # the code may be out of view
            keys.append(Key("v", "invite", game.menu.show_invitation))
        return keys + self._scroller.keys() + game.common_keys()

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
        """Everybody but the spectators, in the order of the seats."""
        seated = seating.seats(self.game.room)
        others = [member for member in self.game.room.members if member not in seated]
        return seated + [member for member in others if member.role != "spectator"]

    def in_brief(self) -> str:
        return self._prompt(MOST_NAMES)

    def draw(self, canvas: Canvas) -> None:
        self.draw_header(canvas, right="LOBBY")
        frame = canvas.frame
        prompt = self.in_brief() if frame.is_compact else self._prompt(MAX_PLAYERS)
        body = self.draw_whole_prompt(canvas, prompt, canvas.theme.accent)
        if invitations.is_inviter(self.game.situation):
            body = draw_code_beside(body, self.game.situation)
        if body.width < LARGE_WIDTH:
            self._draw_narrow(body)
            return
        width = min(body.width, WIDEST)
        sheet = body.middle(width, body.height)
        if frame.is_compact:
            self._draw_short(sheet)
        else:
            self._draw_large(sheet)
        if self.game.client.lobby.unreached:
            self.draw_hint(canvas, FIREWALL)

    # The large layout

    def _draw_large(self, sheet: Canvas) -> None:
        self._scroller.reset()
        width, theme = sheet.width, sheet.theme
        height = max(MAX_PLAYERS + 6, sheet.height * 3 // 5)
        left = sheet.area(0, 0, width * 9 // 20, height)
        panel = left.panel(self._players_title)
        self._draw_players(panel.area(0, 0, panel.width, MAX_PLAYERS))
        for key in self._name_key():  # the footer may have no room for it
            button = panel.area(0, MAX_PLAYERS, panel.width, 1)
            button.spans(0, 0, [(key.cap, theme.key), (" change your name", theme.dim)])
            button.on_click("name", key.press)
        panel.paragraph(MAX_PLAYERS + 1, self._evening_so_far(), theme.dim)
        right = sheet.area(left.width, 0, width - left.width, height)
        if invitations.is_inviter(self.game.situation):
            right = self._draw_ways_in(right)
        self._draw_rules(right.panel("Rules"))
        talk = sheet.area(2, height, width - 4, sheet.height)
        pairs, advice = seating.pairs_text(self.game.room), self.game.client.lobby.advice
        for text, style in ((pairs, theme.key), (advice, theme.warning)):
            if text:
                used = talk.paragraph(0, text, style)
                talk = talk.area(0, used, talk.width, talk.height)
        self.game.log.draw(talk, moves=False)

    def _draw_ways_in(self, canvas: Canvas) -> Canvas:
        """Draw a panel for each way to join, and return the rows below them."""
        self._draw_invitation(canvas.area(0, 0, canvas.width, 6).panel("To join, run"))
        below = canvas.area(0, 6, canvas.width, canvas.height)
        if command := invitations.ssh_invitation(self.game.room):
            panel = below.area(0, 0, below.width, 4).panel("With nothing installed, run")
            panel.put(0, 0, command, canvas.theme.key)
            panel.put(0, 1, FIRST_QUESTION, canvas.theme.dim)
            below = below.area(0, 4, below.width, below.height)
        address = invitations.web_invitation(self.game.room)
        if address and not qr_lines(address, canvas):
            panel = below.area(0, 0, below.width, 3).panel("On a phone, open")
            panel.put(0, 0, address, canvas.theme.key)
            below = below.area(0, 3, below.width, below.height)
        return below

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
        """Draw the fullest account of the rules that fits."""
        rules, timing = self.game.room.rules, self._timing()
        in_full = describe_differences(rules) or short_list(rules)
        by_preset = list_by_preset(rules)
        accounts = [
            [*in_full, *timing],
            [*short_list(rules), *timing, self._read_on],
            [*by_preset, *timing, self._read_on],
            [*by_preset, self._read_on],
            ["This table has house rules.", self._read_on],
        ]
        for account in accounts:
            lines = bullets(account, panel.width, panel.theme)
            if len(lines) <= panel.height:
                break
        lines_band(lines).draw(panel)

    # The compact layouts

    def _draw_narrow(self, body: Canvas) -> None:
        """Draw everything in one column: in boxes if they fit, or else under bars."""
        theme = body.theme
        boxed = self._column(theme, body.width, boxed=True)
        if boxed.rows + TALK_ROWS <= body.height:
            self._scroller.reset()
            boxed.draw(self.draw_talk(body, body.height - boxed.rows, moves=False))
            return
        column = partial(self._column, theme, boxed=False)
        spare = body.height - column(body.width).rows
        self._scroller.draw(self.draw_talk(body, max(spare, TALK_ROWS), moves=False), column)

    def _draw_short(self, sheet: Canvas) -> None:
        """Draw the players on the left, and the rest beside them."""
        left = sheet.area(0, 0, sheet.width * 9 // 20, sheet.height)
        self._draw_players(left.panel(self._players_title))
        right = sheet.area(left.width + 1, 0, sheet.width, sheet.height)
        details = partial(self._details, sheet.theme, boxed=False)
        spare = right.height - details(right.width).rows
        self._scroller.draw(self.draw_talk(right, max(spare, TALK_ROWS), moves=False), details)

    def _column(self, theme: Theme, width: int, *, boxed: bool) -> Band:
        players = Band(min(len(self._players()), MAX_PLAYERS), self._draw_players)
        bands = [_section(self._players_title, players, boxed=boxed)]
        if self.game.client.lobby.unreached:
            bands.append(_remark(FIREWALL, width, theme.dim))
        return stacked([*bands, self._details(theme, width, boxed=boxed)])

    def _details(self, theme: Theme, width: int, *, boxed: bool) -> Band:
        """All but the players: the pairs, the evening so far, the ways to join, and the rules."""
        situation, rules = self.game.situation, self.game.room.rules
        inside = width - 2 * _margin(boxed=boxed)
        bands = [
            _remark(seating.pairs_text(self.game.room), width, theme.key),
            _remark(self._evening_so_far(), width, theme.dim),
        ]
        if invitations.is_inviter(situation):
            lines: list[Line] = []
            for words, command in invitations.invitation_steps(situation):
                lines += _step_lines(words, command, inside, theme)
            bands.append(_section("Invite", lines_band(lines), boxed=boxed))
        bands.append(_remark(self.game.client.lobby.advice, width, theme.warning))
        account = [*short_list(rules), *self._timing()]
        if differences(rules):
            account.append(self._read_on)
        bands.append(_section("Rules", lines_band(bullets(account, inside, theme)), boxed=boxed))
        return stacked(bands)

    # What every layout says

    @property
    def _players_title(self) -> str:
        return f"Players: {len(self._players())} of {MAX_PLAYERS}"

    @property
    def _read_on(self) -> str:
        return self.game.shell.keys_or_touch(
            "Press ? for the rules in full.", "The menu has the rules in full."
        )

    def _draw_players(self, panel: Canvas) -> None:
        """Draw a row for each player, and a dot for each free seat that there is room for."""
        room, theme, players = self.game.room, panel.theme, self._players()
        letters = {
            member.id: f"{pair_letter(index)} "
            for index, pair in enumerate(seating.pairs(room))
            for member in pair
        }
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
            facts = [role for role, who in roles.items() if who == member.id]
            if member.hints:
                facts.append("hints")
            notes = ", ".join(facts)
            x = panel.put(0, y, letters.get(member.id, ""), theme.key)
            x = panel.put(x, y, fit(member.name, end - x - len(notes) - 2), "bold")
            panel.put(x + 1, y, notes, theme.key)
        for y in range(len(players), MAX_PLAYERS):
            panel.put(0, y, "·", theme.dim)

    def _evening_so_far(self) -> str:
        room, players = self.game.room, self._players()
        sentences = []
        if so_far := tally(seating.teams(room)):
            sentences.append(so_far)
        elif names := winners_names(room.standings, self.game.situation.member):
            sentences.append(f"The last match was won by {listed(names)}.")
        if watching := len(room.members) - len(players):
            sentences.append(f"{counted(watching, 'spectator')}.")
        return " ".join(sentences)

    def _timing(self) -> list[str]:
        room, sentences = self.game.room, []
        if length := match_length.length_text(room):
            sentences.append(length)
        if room.turn_time:
            sentences.append(f"You have {room.turn_time:g} seconds for a move.")
        return sentences

    def _prompt(self, most_names: int) -> str:
        situation, players = self.game.situation, self._players()
        either = self.game.shell.keys_or_touch
        if len(players) < MIN_PLAYERS and situation.is_owner:
            return either("Waiting for players. Press b to add a bot.", "Waiting for players.")
        if len(players) < MIN_PLAYERS:
            return "Waiting for players."
        if shortage := seating.shortage(self.game.room):
            if situation.is_owner:
                return f"{shortage} {either('Press b to add a bot.', 'Tap Add bot.')}"
            if not readiness.is_due(situation):
                return shortage
        if match_length.longer_match(situation):
            offer = match_length.OFFER
            return either(offer.screen, offer.touch)
        if situation.is_owner:
            return either(
                "Press Enter to start when everybody is here.", "Tap Start when everybody is here."
            )
        if readiness.is_due(situation):
            return either("Press Enter when you are ready.", "Tap Ready when you are ready.")
        return readiness.waiting_text(situation, most_names)


def _margin(*, boxed: bool) -> int:
    return 2 if boxed else 1


def _section(title: str, content: Band, *, boxed: bool) -> Band:
    """A band in a box with a title, or under a bar, which takes less room."""

    def draw_under_bar(canvas: Canvas) -> None:
        canvas.banner(0, [title], canvas.theme.panel, "bold")
        content.draw(canvas.area(1, 1, canvas.width - 2, content.rows))

    if boxed:
        return Band(content.rows + 2, lambda canvas: content.draw(canvas.panel(title)))
    return Band(content.rows + 1, draw_under_bar)


def _remark(text: str, width: int, style: str) -> Band:
    lines = wrap(text, width - 2) if text else ()
    return lines_band([[(f" {line}", style)] for line in lines])


def _step_lines(words: str, command: str, width: int, theme: Theme) -> list[Line]:
    """A step of the invitation. A command that doesn't fit after its words goes below them."""
    if not command:
        return [[(line, "")] for line in wrap(words, width)]
    if len(f"{words} {command}") <= width:
        return [[(f"{words} ", theme.dim), (command, theme.key)]]
    return [[(words, theme.dim)], *([(line, theme.key)] for line in wrap(command, width))]
