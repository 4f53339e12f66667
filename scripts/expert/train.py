"""Train one of `expert`'s networks by self-play: python -m scripts.expert.train duel|table

A critic that sees every hand learns each seat's chance of winning. It then judges every option
of every decision, and the student learns to pick the best from its own view. Judging all options
in the same deal takes away the luck that drowns plain rollouts.
"""

from collections import deque
from pathlib import Path
from random import Random
from statistics import fmean

import click
import msgspec
import numpy as np
import torch
from torch import Tensor

from scripts.expert.critic import Critic, inputs
from scripts.expert.rounds import Decision, Story, play
from scripts.expert.student import Student
from unoflip_net.bots.expert.bot import SHORTLIST
from unoflip_net.bots.expert.network import network_file

SEATS = {"duel": [2], "table": [3, 4, 4, 4, 4, 4, 4, 5]}
ROUNDS_A_STEP = 128
BATCH = 512
RATE = 2e-3
# The steps at which the student starts to learn, to play, and to maximise instead of predict.
LEARNS, PLAYS, MAXIMISES = 8, 16, 24
TEMPERATURE = 0.003  # a gain in the chance of winning that makes an option e times as likely
STALLING_COST = 0.002  # without it the bot draws for next to no gain, and rounds drag


class CriticTrainer:
    def __init__(self, rng: Random) -> None:
        self.critic, self._rng = Critic(), rng
        self.optimizer = torch.optim.AdamW(self.critic.parameters(), RATE, weight_decay=0.01)
        self._memory: deque[tuple[Tensor, Tensor, Tensor]] = deque(maxlen=400)

    def learn(self, stories: list[Story], seats: int, trace: float) -> None:
        colors, whole = inputs([state for story in stories for state in story.states], seats)
        with torch.no_grad():
            parts = zip(colors.split(1024), whole.split(1024), strict=True)
            chances = torch.cat([self.critic(*part) for part in parts]).exp()
        targets = _returns(stories, chances, trace)
        batches = torch.randperm(len(targets)).chunk(len(targets) // BATCH)
        self._memory += [
            (colors[rows].half(), whole[rows].half(), targets[rows]) for rows in batches
        ]
        for _ in range(3 * len(batches)):
            colors, whole, targets = self._rng.choice(self._memory)
            loss = -(self.critic(colors.float(), whole.float()) * targets).sum(1).mean()
            _descend(self.optimizer, loss)


def _returns(stories: list[Story], chances: Tensor, trace: float) -> Tensor:
    """TD(λ): for each state, a blend of the later judgements and of who won."""
    order = torch.tensor([order for story in stories for order in story.orders])
    by_seat = torch.zeros_like(chances).scatter_(1, order, chances).numpy()
    returns, row = np.zeros_like(by_seat), len(by_seat)
    for story in reversed(stories):
        later = np.eye(len(story.players), dtype=np.float32)[story.winner]
        for _ in story.states:
            row -= 1
            returns[row] = later
            later = by_seat[row] + trace * (later - by_seat[row])
    return torch.from_numpy(returns).gather(1, order)


class StudentTrainer:
    def __init__(self, critic: Critic, rng: Random) -> None:
        self.student, self._critic, self._rng = Student(), critic, rng
        self.optimizer = torch.optim.AdamW(self.student.net.parameters(), RATE, weight_decay=0.05)
        self._memory: deque[tuple[Tensor, Tensor, Tensor]] = deque(maxlen=1200)

    def learn(self, stories: list[Story], seats: int, maximise: bool) -> None:
        decisions = [decision for story in stories for decision in story.decisions]
        self._rng.shuffle(decisions)
        batches = len(decisions) // BATCH
        self._memory += [self._judged(decisions[part::batches], seats) for part in range(batches)]
        for _ in range(8 * batches):
            seen, offered, worth = self._rng.choice(self._memory)
            scores = self.student.net(seen.float())[:, 0]
            scores = torch.full(offered.shape, -1e9).masked_scatter(offered, scores)
            log_chance = scores.log_softmax(1)
            if maximise:
                loss = -(log_chance.exp() * (worth - log_chance)).sum(1).mean()
            else:  # only the differences between options matter
                weight, error = (log_chance.exp().detach() + 0.1) * offered, scores - worth
                error = error - (error * weight).sum(1, True) / weight.sum(1, True)
                loss = (weight * (error * offered) ** 2).sum(1).mean() / 10
            _descend(self.optimizer, loss)

    def _judged(self, decisions: list[Decision], seats: int) -> tuple[Tensor, Tensor, Tensor]:
        """The inputs of all options, which places of the shortlist they fill, and their worth."""
        outcomes = [outcome for decision in decisions for outcome in decision.outcomes]
        with torch.no_grad():
            chances = self._critic(*inputs([outcome.state for outcome in outcomes], seats)).exp()
        worth = chances[range(len(outcomes)), [outcome.place for outcome in outcomes]]
        worth -= STALLING_COST * torch.tensor([outcome.stalls for outcome in outcomes])
        sizes = torch.tensor([len(decision.outcomes) for decision in decisions])
        offered = torch.arange(SHORTLIST) < sizes[:, None]
        seen = torch.from_numpy(np.concatenate([decision.inputs for decision in decisions]))
        worth = torch.zeros(offered.shape).masked_scatter(offered, worth / TEMPERATURE)
        return seen.half(), offered, worth


def _descend(optimizer: torch.optim.Optimizer, loss: Tensor) -> None:
    optimizer.zero_grad()
    torch.autograd.backward(loss)
    optimizer.step()


@click.command(help=__doc__)
@click.argument("game", type=click.Choice(list(SEATS)))
@click.option("--rounds", type=click.IntRange(ROUNDS_A_STEP), default=25_600, show_default=True)
@click.option("--out", type=Path, help="Write here, instead of over the bot's own file.")
def train(game: str, rounds: int, out: Path | None) -> None:
    torch.set_num_threads(1)
    torch.manual_seed(0)
    rng = Random(f"training {game}")  # no seed of the arena gives these deals
    teacher = CriticTrainer(rng)
    pupil = StudentTrainer(teacher.critic, rng)
    student, steps = pupil.student, rounds // ROUNDS_A_STEP
    shares: deque[float] = deque(maxlen=2000)
    for step in range(steps):
        left = 1 - step / steps
        for optimizer in teacher.optimizer, pupil.optimizer:
            optimizer.param_groups[0]["lr"] = RATE * (0.03 + left)
        student.follows_hard, student.noise = step < PLAYS, 0.3 + 0.4 * left
        seats = rng.choice(SEATS[game])
        stories = [play(seats, student.pick, rng) for _ in range(ROUNDS_A_STEP)]
        stories = [story for story in stories if story.winner is not None]
        teacher.learn(stories, seats, trace=max(0.75, 1 - step / 100))
        if step >= LEARNS:
            pupil.learn(stories, seats, maximise=step >= MAXIMISES)
        shares += [seats * (story.winner == 0) for story in stories if "hard" in story.players]
        if step % 20 == 19 or step == steps - 1:
            played = (step + 1) * ROUNDS_A_STEP
            click.echo(f"{played} rounds: {fmean(shares):.2f} of a fair share against hard")
            (out or network_file(game)).write_bytes(msgspec.json.encode(student.network()))


if __name__ == "__main__":
    train()
