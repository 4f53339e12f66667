"""Long history files, as a release without totals leaves them."""

import sqlite3
from contextlib import closing
from random import Random

import msgspec

from unoflip_client.history.database import HISTORY_FILE, MIGRATIONS
from unoflip_client.history.matches import Score
from unoflip_net.bots import built_in
from unoflip_net.engine.round import Round
from unoflip_net.engine.rules import Rules
from unoflip_net.records import record_of
from unoflip_net.storage.database import open_database
from unoflip_net.storage.textfiles import private_folder

NAMES = ["Ann", "Bo", "Cy", "Di"]
DIFFERENT_ROUNDS = 10
FIRST_END = 1_790_000_000  # in seconds since 1970


def played_round(seed, hand_size):
    rng = Random(seed)
    game = Round.deal(Rules(hand_size=hand_size), len(NAMES), 0, rng)
    bot = built_in("normal", rng)
    while not game.over:
        game.apply(game.turn, bot.choose(game.view(game.turn)))
    return game


def fill_history(home, rounds, *, match_rounds=3, hand_size=1):
    """Add finished matches of Ann's to a history of version 1, which is made if need be."""
    games = [played_round(seed, hand_size) for seed in range(DIFFERENT_ROUNDS)]
    records = [msgspec.json.encode(record_of(game, NAMES)).decode() for game in games]
    path = private_folder(home) / HISTORY_FILE
    with closing(open_database(path, MIGRATIONS[:1])) as database, database:
        database.execute("BEGIN")
        (kept,) = database.execute("SELECT count(*) FROM rounds").fetchone()
        for index in range(rounds):
            number = index % match_rounds + 1
            if number == 1:
                match = add_match(database, kept + index)
            state = games[index % DIFFERENT_ROUNDS].state
            round_id = database.execute(
                "INSERT INTO rounds (match_id, number, ended_at, record) VALUES (?, ?, ?, ?)",
                (match, number, FIRST_END + 300 * (kept + index), records[index % len(records)]),
            ).lastrowid
            sitting = (round_id, state.winner == 0, state.held_points()[0])
            database.execute("INSERT INTO sittings VALUES (?, 0, 0, 'Ann', ?, ?)", sitting)


def add_match(database: sqlite3.Connection, table):
    order = Random(table).sample(range(len(NAMES)), len(NAMES))
    scores = [Score(seat, NAMES[seat], 600 // place, place) for place, seat in enumerate(order, 1)]
    return database.execute(
        "INSERT INTO matches (game, table_id, title, scores, finished)"
        " VALUES ('long', ?, 'Kitchen', ?, 1)",
        (table, msgspec.json.encode(scores).decode()),
    ).lastrowid
