"""An organiser who corrects at random, and the check that the books still add up."""

from collections import Counter

from unoflip_host.storage.export import results_of


def random_correction(world, rng):
    """A command and its words. It may well be refused."""
    entrants = world.room.membership.with_role("player", "out")
    name = rng.choice([member.name for member in entrants] or ["Nobody"])
    out = [member.name for member in entrants if member.role == "out"]
    commands = [
        ("rename", name, f"N{rng.randrange(6)}"),
        ("penalty", name, rng.choice([1, 50, 1000]), rng.choice(["", "late"])),
        ("readmit", rng.choice([name, *out])),
        ("expect", f"N{rng.randrange(6)}"),
    ]
    if results := world.room.results:
        result = rng.choice(results)
        some = rng.sample(result.placings, rng.randint(1, len(result.placings)))
        entries = (f"{p.name}={rng.choice([0, 7, 300, 'absent', 'present'])}" for p in some)
        commands += [("correct", result.stage, result.number, *entries)] * 2
    return rng.choice(commands)


def random_schedule_change(rng):
    """A command that can't be undone, and its words. It may well be refused."""
    return rng.choice([("redraw",), ("redraw",), ("stages", rng.randint(1, 3)), ("finish",)])


def check_books(world):
    """The file gives what the screens are shown, and its points add up. Returns its results."""
    results, earned = results_of(world.store.load()), Counter()
    for table in results["tables"]:
        earned.update({row["name"]: row["points"] for row in table["standings"]})
    standings = results["standings"]
    assert earned.keys() <= {row["name"] for row in standings}
    assert all(0 <= row["score"] == earned[row["name"]] - row["penalty"] for row in standings)
    if shown := world.room.standings():
        assert [(s.name, s.score) for s in shown] == [(r["name"], r["score"]) for r in standings]
    penalties = {member.name: member.saved.penalty for member in world.room.members.values()}
    return standings, results["tables"], penalties
