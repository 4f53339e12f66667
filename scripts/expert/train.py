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
from scripts.expert.rounds import Decision, RoundLog, play
from scripts.expert.student import Student
from unoflip_net.bots.expert.bot import SHORTLIST
from unoflip_net.bots.expert.network import network_file

SEATS = {"duel": [2], "table": [3, 4, 4, 4, 4, 4, 4, 5]}
ROUNDS_A_STEP = 128
BATCH = 512
RATE = 2e-3
# The steps at which the student starts to learn, to play, and to maximise instead of predict.
LEARNS_FROM = 8
PLAYS_FROM = 16
MAXIMISES_FROM = 24
TEMPERATURE = 0.003  # a gain in the chance of winning that makes an option e times as likely
STALLING_COST = 0.002  # without it the bot draws for next to no gain, and rounds drag


class CriticTrainer:
    def __init__(self, rng: Random) -> None:
        self.critic = Critic()
        self._rng = rng
        self.optimizer = torch.optim.AdamW(self.critic.parameters(), RATE, weight_decay=0.01)
        self._memory: deque[tuple[Tensor, Tensor, Tensor]] = deque(maxlen=400)

    def learn(self, logs: list[RoundLog], seats: int, trace: float) -> None:
        """Add these rounds to the remembered batches, and train on some of those at random.

        `trace` is the λ of TD(λ): how far a state's target leans to the result of its round.
        """
        colors, whole = inputs([state for log in logs for state in log.states], seats)
        with torch.no_grad():
            parts = zip(colors.split(1024), whole.split(1024), strict=True)
            chances = torch.cat([self.critic(*part) for part in parts]).exp()
        targets = _returns(logs, chances, trace)
        batches = torch.randperm(len(targets)).chunk(len(targets) // BATCH)
        self._memory += [
            (colors[rows].half(), whole[rows].half(), targets[rows]) for rows in batches
        ]
        for _ in range(3 * len(batches)):
            colors, whole, targets = self._rng.choice(self._memory)
            loss = -(self.critic(colors.float(), whole.float()) * targets).sum(1).mean()
            _descend(self.optimizer, loss)


def _returns(logs: list[RoundLog], chances: Tensor, trace: float) -> Tensor:
    """The TD(λ) target of each state: a blend of the later judgements and of who won."""
    order = torch.tensor([order for log in logs for order in log.orders])
    by_seat = torch.zeros_like(chances).scatter_(1, order, chances).numpy()
    returns = np.zeros_like(by_seat)
    row = len(by_seat)  # it goes backwards, from the end of each round to its start
    for log in reversed(logs):
        later = np.eye(len(log.players), dtype=np.float32)[log.winner]
        for _ in log.states:
            row -= 1
            returns[row] = later
            later = by_seat[row] + trace * (later - by_seat[row])
    return torch.from_numpy(returns).gather(1, order)


class StudentTrainer:
    def __init__(self, critic: Critic, rng: Random) -> None:
        self.student = Student()
        self._critic = critic
        self._rng = rng
        self.optimizer = torch.optim.AdamW(self.student.net.parameters(), RATE, weight_decay=0.05)
        self._memory: deque[tuple[Tensor, Tensor, Tensor]] = deque(maxlen=1200)

    def learn(self, logs: list[RoundLog], seats: int, maximise: bool) -> None:
        """Train on these decisions and earlier ones, as the critic judges their options.

        At first the student learns to predict each option's worth. With `maximise`, it learns to
        pick the option that is worth most.
        """
        decisions = [decision for log in logs for decision in log.decisions]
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
                weight = torch.where(offered, log_chance.exp().detach() + 0.1, 0.0)
                error = scores - worth
                mean_error = (error * weight).sum(1, keepdim=True) / weight.sum(1, keepdim=True)
                error = torch.where(offered, error - mean_error, 0.0)
                loss = (weight * error**2).sum(1).mean() / 10
            _descend(self.optimizer, loss)

    def _judged(self, decisions: list[Decision], seats: int) -> tuple[Tensor, Tensor, Tensor]:
        """The inputs of all options, which places of the shortlist they fill, and their worth."""
        outcomes = [outcome for decision in decisions for outcome in decision.outcomes]
        with torch.no_grad():
            chances = self._critic(*inputs([outcome.state for outcome in outcomes], seats)).exp()
        worth = chances[range(len(outcomes)), [outcome.place for outcome in outcomes]]
        worth -= torch.tensor([STALLING_COST if outcome.stalls else 0.0 for outcome in outcomes])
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
    critic_trainer = CriticTrainer(rng)
    student_trainer = StudentTrainer(critic_trainer.critic, rng)
    student = student_trainer.student
    steps = rounds // ROUNDS_A_STEP
    # For each recent round against hard: the seats if it won, or else 0. So a fair share is 1.
    shares: deque[float] = deque(maxlen=2000)
    for step in range(steps):
        fraction_left = 1 - step / steps
        for optimizer in critic_trainer.optimizer, student_trainer.optimizer:
            optimizer.param_groups[0]["lr"] = RATE * (0.03 + fraction_left)
        student.follows_hard = step < PLAYS_FROM
        student.noise = 0.3 + 0.4 * fraction_left
        seats = rng.choice(SEATS[game])
        logs = [play(seats, student.pick, rng) for _ in range(ROUNDS_A_STEP)]
        logs = [log for log in logs if log.winner is not None]
        critic_trainer.learn(logs, seats, trace=max(0.75, 1 - step / 100))
        if step >= LEARNS_FROM:
            student_trainer.learn(logs, seats, maximise=step >= MAXIMISES_FROM)
        shares += [seats if log.winner == 0 else 0 for log in logs if "hard" in log.players]
        if step % 20 == 19 or step == steps - 1:
            played = (step + 1) * ROUNDS_A_STEP
            click.echo(f"{played} rounds: {fmean(shares):.2f} of a fair share against hard")
            (out or network_file(game)).write_bytes(msgspec.json.encode(student.network()))


if __name__ == "__main__":
    train()
