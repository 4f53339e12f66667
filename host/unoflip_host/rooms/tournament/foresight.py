"""Planning a swiss event at tables of two to its end, so that no stage forces a later rematch."""

from collections.abc import Mapping
from random import Random

STEPS_PER_SEAT = 12
FEWEST_STEPS = 5000
RASH_SHARE = 0.02  # of the steps, which may undo more than they do, to get out of a dead end

Unmet = Mapping[int, list[int]]  # whom each player may still meet; a bye is one more player
Partners = dict[int, int]  # one stage: each player's opponent


def is_safe_anyway(unmet: Unmet, stages: int) -> bool:
    """Whether any choices will do. By Dirac's theorem, they do while each may meet half of all."""
    return 2 * (min(map(len, unmet.values())) - (stages - 1)) >= len(unmet)


def after(unmet: Unmet, stage: Partners) -> Unmet:
    return {
        one: [other for other in others if other != stage[one]] for one, others in unmet.items()
    }


def plan(unmet: Unmet, stages: int) -> list[Partners] | None:
    """So many stages without a rematch, or None if a bounded search finds none.

    This is Dinitz and Stinson's hill-climbing for one-factorizations. The same question always
    gets the same answer, so a plan that was found before one stage is found again after it.
    """
    rng = Random(0)
    partners: list[Partners] = [{} for _ in range(stages)]
    stage_of: dict[int, dict[int, int]] = {player: {} for player in unmet}  # of each planned pair
    vacancies = [(stage, player) for stage in range(stages) for player in sorted(unmet)]

    def part(stage: int, one: int) -> None:
        other = partners[stage].pop(one)
        del partners[stage][other], stage_of[one][other], stage_of[other][one]
        vacancies.extend([(stage, one), (stage, other)])

    for _ in range(max(STEPS_PER_SEAT * len(vacancies), FEWEST_STEPS)):
        if not vacancies:
            return partners
        stage, one = vacancies.pop(rng.randrange(len(vacancies)))
        taken, planned = partners[stage], stage_of[one]
        choices = [other for other in unmet[one] if other not in taken and other not in planned]
        if not choices and rng.random() > RASH_SHARE:
            choices = [other for other in unmet[one] if other not in taken or other not in planned]
        other = rng.choice(choices or unmet[one])
        if other in taken:
            part(stage, other)
        if other in planned:
            part(planned[other], one)
        vacancies.remove((stage, other))
        taken[one], taken[other] = other, one
        planned[other] = stage_of[other][one] = stage
    return None if vacancies else partners
