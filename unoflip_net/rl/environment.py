"""One round as a PettingZoo AEC environment."""

from random import Random
from typing import Any, SupportsIndex

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from unoflip_net.bots.tactics import neighbor
from unoflip_net.engine.cards import spoken
from unoflip_net.engine.round import MAX_ACTIONS
from unoflip_net.rl.encoding import (
    HIGHEST,
    Array,
    action_count,
    action_for,
    mask_of,
    numbered,
    observation_of,
)
from unoflip_net.sim import Game, Rules


def env(
    players: int = 4, rules: str | Rules = "standard", render_mode: str | None = None
) -> "Environment":
    return Environment(players, rules, render_mode)


class Environment(AECEnv[str, Any, SupportsIndex | None]):
    metadata = {"name": "unoflip_v0", "render_modes": ["ansi", "human"], "is_parallelizable": False}

    def __init__(self, players: int, rules: str | Rules, render_mode: str | None) -> None:
        if render_mode not in (None, *self.metadata["render_modes"]):
            raise ValueError(f"The render modes are ansi and human, not {render_mode!r}.")
        self.game = Game(players, rules)
        self.render_mode = render_mode
        self._rules = rules
        self._rng = Random()
        self._seats = {f"player_{seat}": seat for seat in range(players)}
        self.possible_agents = list(self._seats)
        actions = action_count(self.game.view(None).rules)
        self.action_spaces = {agent: spaces.Discrete(actions) for agent in self._seats}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(0, HIGHEST, dtype=np.int8),
                action_mask=spaces.Box(0, 1, (actions,), np.int8),
            )
            for agent in self._seats
        }
        self._begin()

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Deal again. A seed gives the deal of `Game` with that seed, and fixes later deals."""
        if seed is not None:
            self._rng.seed(int(seed))
        deal = self._rng.getrandbits(64) if seed is None else seed
        self.game = Game(len(self._seats), self._rules, deal)
        self._begin()

    def observe(self, agent: str) -> dict[str, Array]:
        asked = self._seats[agent] == self._view.seat
        view = self._view if asked else self.game.view(self._seats[agent])
        mask = mask_of(self._offered if asked else (), view.rules)
        return {"observation": observation_of(view), "action_mask": mask}

    def step(self, action: SupportsIndex | None) -> None:
        agent = self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:
            self._was_dead_step(action)
            return
        if move := action_for(action, self._offered):
            self.game.apply(move, self._view.seat)
            self._moves += 1
            self._line_up_seats()
        else:  # it declined to jump in
            self._ask_next_seat()
        if self.game.over or self._moves == MAX_ACTIONS:
            self._end()
        if self.render_mode == "human":
            self.render()

    def render(self) -> str | None:
        """The table with every hand face up."""
        view = self._view
        direction = "clockwise" if view.clockwise else "anticlockwise"
        color = view.color or "not named"
        lines = [
            f"{view.side.capitalize()} side, {direction}. "
            f"Top: {spoken(view.top)}. Colour: {color}. Phase: {view.phase}."
        ]
        for agent, seat in self._seats.items():
            hand = ", ".join(spoken(card.face) for card in self.game.view(seat).hand)
            mark = ">" if seat == view.seat and self._offered else " "
            lines.append(f"{mark} {agent}: {hand or 'out'}")
        if self.render_mode != "human":
            return "\n".join(lines)
        print(*lines, "", sep="\n")
        return None

    def close(self) -> None:
        """Do nothing, as the environment holds nothing to release."""

    def _begin(self) -> None:
        agents = self.agents = self.possible_agents.copy()
        self.rewards = dict.fromkeys(agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(agents, 0.0)
        self.terminations = dict.fromkeys(agents, False)
        self.truncations = dict.fromkeys(agents, False)
        self.infos = {agent: {} for agent in agents}
        self._moves = 0
        self._line_up_seats()

    def _line_up_seats(self) -> None:
        """List the seats to ask for the next move, and ask the first.

        As in the arena, those that can jump in come first, in the order of play, and then the seat
        on turn. `_waiting` holds their views in reverse, as they are taken from its end.
        """
        view = self.game.view(self.game.turn)
        self._waiting = [view]
        if view.rules.jump_in:
            others = (neighbor(view, -steps) for steps in range(1, len(self._seats)))
            self._waiting += [self.game.view(seat) for seat in others if self.game.actions(seat)]
        self._ask_next_seat()

    def _ask_next_seat(self) -> None:
        view = self._view = self._waiting.pop()
        assert view.seat is not None
        self._offered = numbered(view)
        self.agent_selection = self.possible_agents[view.seat]

    def _end(self) -> None:
        self._offered = {}
        winners = self.game.winners
        if not winners:
            self.truncations = dict.fromkeys(self.agents, True)
            return
        self.terminations = dict.fromkeys(self.agents, True)
        losers = len(self.agents) - len(winners)
        self.rewards = dict.fromkeys(self.agents, -len(winners) / losers)  # so that they sum to 0
        for seat in winners:
            self.rewards[self.agents[seat]] = 1.0
        self._accumulate_rewards()
