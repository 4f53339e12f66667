"""A table in a few facts, for a person who has to choose between two tables of one game."""

from typing import Annotated

from msgspec import Meta, Struct

from unoflip_net.engine.rules import MAX_PLAYERS
from unoflip_net.text import counted, in_sentence, listed
from unoflip_protocol.messages.courses import RoundCount
from unoflip_protocol.messages.succession import IPv4

Score = Annotated[int, Meta(ge=0, le=10**12)]


class Outline(Struct, kw_only=True):
    host: str | None = None  # the hosting player's name
    address: IPv4 | None = None
    rounds_scored: RoundCount = 0  # in all matches
    match: RoundCount | None = None  # from 1; None if the host is too old to tell
    round: RoundCount | None = None  # None in the lobby, where the scores are the last match's
    scores: Annotated[list[tuple[str, Score]], Meta(max_length=MAX_PLAYERS)] = []
    people: Annotated[list[str], Meta(max_length=MAX_PLAYERS)] | None = None  # who are connected
    own_rounds: RoundCount = 0  # the rounds worth keeping that the other table lacks


def laptop_words(host: str | None, address: str | None) -> str:
    """A name for a host's laptop: by its player if they are known, or else by its address."""
    if host:
        return f"{in_sentence(host)}'s laptop"
    return f"the laptop at {address}" if address else "another laptop"


def describe(heading: str, outline: Outline) -> str:
    """A table in one paragraph, which begins with a heading such as "This table"."""
    place = laptop_words(outline.host, outline.address)
    sentences = [f"{heading}, on {place}: {_progress(outline)}."]
    if outline.scores:
        scores = ", ".join(f"{in_sentence(name)} {score}" for name, score in outline.scores)
        sentences.append(f"Scores: {scores}.")
    if outline.people is not None:
        sentences.append(f"Present: {listed(map(in_sentence, outline.people or ['nobody']))}.")
    return " ".join(sentences)


def comparison(here: Outline, there: Outline) -> list[str]:
    """What somebody must know before they give this table up for the other."""
    lines = [describe("This table", here), describe("The other", there)]
    if here.own_rounds:
        lines.append(f"Going there GIVES UP {counted(here.own_rounds, 'round')} played only here.")
    elif there.own_rounds:
        lines.append(
            f"The other is {counted(there.own_rounds, 'round')} ahead, so no round is lost."
        )
    else:
        lines.append("Going there loses no finished round.")
    return lines


def _progress(outline: Outline) -> str:
    """How far a table has got, such as "round 3 of match 2"."""
    played = f"{counted(outline.rounds_scored, 'round')} played"
    if outline.match is None:
        return f"{played} (its older unoflip tells no scores)"
    if outline.round is None:
        return f"in the lobby, {played}"
    if outline.match == 1:
        return f"round {outline.round}"
    return f"round {outline.round} of match {outline.match}"
