"""The results as one HTML page. It is built as a tree, so that names stay text."""

from collections.abc import Iterable, Mapping
from itertools import groupby, zip_longest
from math import inf
from typing import Any
from xml.etree.ElementTree import Element, SubElement, tostring

from unoflip_host.rooms.tournament.ranking import WIN
from unoflip_net.engine.rules import Rules
from unoflip_net.engine.scoring import Scoring, scoring_of
from unoflip_net.rulebook import describe_differences
from unoflip_net.text import counted

Row = Mapping[str, Any]  # the results of `export.results_of`, or any part of them

STYLE = """
body { font: 15px/1.45 system-ui, sans-serif; color: #1c1b22; background: #fff;
  max-width: 58rem; margin: 2rem auto; padding: 0 1rem }
h1 { margin: 0; border-bottom: 4px solid #6b2fb3 }
h2 { margin: 1.8rem 0 .5rem; break-after: avoid }
p, li { color: #4a4855 }
table { border-collapse: collapse; width: 100%; font-variant-numeric: tabular-nums }
caption { text-align: left; font-weight: 600 }
th, td { padding: .2rem .5rem; text-align: right; border-bottom: 1px solid #dedce6 }
th { font-size: .8rem; color: #4a4855; vertical-align: bottom }
.name, .tie_break { text-align: left; unicode-bidi: isolate }
.name { width: 100% }
.place { width: 1% }
.first { font-weight: 600; background: #f3edfb }
small, .tie_break { font-size: .8rem; font-weight: 400; color: #4a4855 }
.wide { overflow-x: auto }
.wide .name { width: auto }
.stage { display: grid; gap: 1rem 2rem; align-items: start;
  grid-template-columns: repeat(auto-fill, minmax(17rem, 1fr)) }
.stage table, tr { break-inside: avoid }
.bracket { display: flex; gap: 1rem; overflow-x: auto }
.bracket > div { flex: 1 0 11rem; max-width: 18rem; display: flex; flex-direction: column }
.bracket > div > div { flex: 1; display: grid; gap: .6rem; align-content: space-around }
.bracket h3, .bracket p { margin: 0 }
.bracket section { border: 1px solid #dedce6; padding: .2rem .5rem; break-inside: avoid }
.through { display: flex; align-items: center; font-weight: 600; color: #1c1b22 }
.through small { flex: 1; display: flex; align-items: center; gap: .3rem; white-space: nowrap }
.through small::before { content: ""; flex: 1; margin-left: .4rem; border-top: 2px solid #6b2fb3 }
@media print { body { margin: 0; font-size: 10pt } }
"""
# The headings of the columns, by their keys in the results.
STANDINGS = {
    "place": "",
    "name": "Name",
    "score": "Points",
    "penalty": "Penalty",
    "opponents": "Opponents",
    "wins": "Tables won",
    "tables": "Played",
    "byes": "Byes",
    "card_score": "Total score",
    "tie_break": "Tie-break",
}
ONLY_IF_USED = ("penalty", "byes", "tie_break")
SEATS = {"place": "", "name": "Name", "score": "Score", "points": "Points"}

ABOUT_POINTS = f"A table gives {WIN} points times the share of opponents beaten."
ABOUT_TIES = (
    "Equal points are separated by the opponents' mean points, then tables won,"
    " the mean match score, and a lot."
)
ABOUT_TIES_WITHOUT_SCORES = (
    "Equal points are separated by the opponents' mean points, then tables won, and a lot."
)
ABOUT_A_FINAL = "A final gives no points, and decides the top places."
ABOUT_A_KNOCKOUT = "The stage reached comes first, and then the points at that last table."


def results_page(results: Row) -> str:
    rules = Rules(**results["rules"])
    scoring = scoring_of(rules)
    page = Element("html", lang="en")
    head = SubElement(page, "head")
    SubElement(head, "meta", charset="utf-8")
    SubElement(head, "meta", name="viewport", content="width=device-width, initial-scale=1")
    _add(head, "title", f"{results['title']}, {results['date']}")
    _add(head, "style", STYLE)
    body = SubElement(page, "body")
    _add(body, "h1", results["title"])
    _add(body, "p", _summary(results))
    if results["schedule"]:
        _add_standings(body, results["standings"], results["schedule"], scoring)
    else:
        _add_last_match(body, results["standings"], scoring)
    # A bye has no table number, and comes last in its stage.
    in_order = sorted(results["tables"], key=lambda table: (table["stage"], table["table"] or inf))
    stages = [list(tables) for _, tables in groupby(in_order, lambda table: table["stage"])]
    if stages and results["schedule"] and results["schedule"]["format"] == "knockout":
        _add_bracket(body, stages, results["standings"][0] if results["finished"] else None)
    for tables in stages:
        _add_stage(body, tables, results["schedule"], scoring)
    if results["changes"]:
        _add_changes(body, results["changes"])
    _add_rules(body, rules)
    return f"<!DOCTYPE html>\n{tostring(page, encoding='unicode', method='html')}\n"


def to_the_minute(time: str) -> str:
    """A change's ISO time as people read it: "2030-01-31 19:05"."""
    return time[: len("YYYY-MM-DDTHH:MM")].replace("T", " ")


def _add(parent: Element, tag: str, text: object, css_class: str = "") -> Element:
    """Add an element that holds this text, and has this CSS class."""
    element = SubElement(parent, tag, {"class": css_class} if css_class else {})
    element.text = str(text)
    return element


def _summary(results: Row) -> str:
    facts = [results["date"], "UNO Flip"]
    if schedule := results["schedule"]:
        facts.append(f"{schedule['format']}, at tables of up to {schedule['table_size']}")
        facts.append(f"{len(results['standings'])} entrants")
    if not results["finished"]:
        facts.append("not finished")
    return " · ".join(facts)


def _add_standings(body: Element, standings: list[Row], schedule: Row, scoring: Scoring) -> None:
    _add(body, "h2", "Standings")
    columns = dict(STANDINGS)
    for key in ONLY_IF_USED:
        if not any(row[key] for row in standings):
            del columns[key]
    if not scoring.keeps_totals:
        del columns["card_score"]
    _add_wide_table(body, columns, standings, schedule)

    sentences = [ABOUT_POINTS, ABOUT_TIES if scoring.keeps_totals else ABOUT_TIES_WITHOUT_SCORES]
    if schedule["format"] == "knockout":
        sentences.append(ABOUT_A_KNOCKOUT)
    elif schedule["final"]:
        sentences.append(ABOUT_A_FINAL)
    _add(body, "p", " ".join(sentences))


def _add_last_match(body: Element, standings: list[Row], scoring: Scoring) -> None:
    _add(body, "h2", "The last match")
    _add_wide_table(body, _seat_columns(standings, scoring, has_points=False), standings, None)


def _add_wide_table(
    body: Element, columns: Mapping[str, str], rows: list[Row], schedule: Row | None
) -> None:
    table = SubElement(_add(body, "div", "", "wide"), "table")
    _fill_table(table, columns if rows else {}, rows, schedule)


def _add_stage(body: Element, tables: list[Row], schedule: Row | None, scoring: Scoring) -> None:
    """Add the tables of one stage of a tournament, or one match of a single table."""
    stage = tables[0]["stage"]
    is_final = tables[0]["final"]
    if is_final:
        _add(body, "h2", "The final")
    elif schedule:
        _add(body, "h2", f"Stage {stage}")
    else:
        _add(body, "h2", f"Match {stage}")
    has_points = schedule is not None and not (is_final and schedule["format"] == "swiss")
    grid = _add(body, "div", "", "stage")
    for result in tables:
        table = SubElement(grid, "table")
        _add(table, "caption", _caption(result))
        columns = _seat_columns(result["standings"], scoring, has_points=has_points)
        _fill_table(table, columns, result["standings"], schedule)


def _caption(result: Row) -> str:
    facts = ["Bye"]
    if result["table"]:
        facts = [f"Table {result['table']}", counted(result["rounds"], "round")]
    if result["time_ran_out"]:
        facts.append("time ran out")
    if result["corrected"]:
        facts.append("corrected")
    return ", ".join(facts)


def _add_bracket(body: Element, stages: list[list[Row]], winner: Row | None) -> None:
    """Add a column for each stage. Whoever goes on has a line, to the table that they go to."""
    _add(body, "h2", "Bracket")
    bracket = _add(body, "div", "", "bracket")
    last_steps = {winner["name"]: "wins"} if winner else {}
    for tables, following in zip_longest(stages, stages[1:]):
        steps = _seats_in(following) if following else last_steps
        column = SubElement(bracket, "div")
        _add(column, "h3", "The final" if tables[0]["final"] else f"Stage {tables[0]['stage']}")
        boxes = SubElement(column, "div")
        for result in tables:
            box = SubElement(boxes, "section")
            _add(box, "small", f"Table {result['table']}" if result["table"] else "Bye")
            for row in result["standings"]:
                line = _add(box, "p", "", "through" if row["name"] in steps else "")
                _add(line, "bdi", row["name"])
                if row["name"] in steps:
                    _add(line, "small", steps[row["name"]])


def _seats_in(tables: list[Row]) -> dict[str, str]:
    """Where each player of a stage sits, by name."""
    seats: dict[str, str] = {}
    for result in tables:
        if result["final"]:
            where = "final"
        else:
            where = f"table {result['table']}" if result["table"] else "bye"
        seats |= {row["name"]: where for row in result["standings"]}
    return seats


def _add_changes(body: Element, changes: list[Row]) -> None:
    _add(body, "h2", "The organiser's changes")
    items = SubElement(body, "ol")
    for change in changes:
        item = _add(items, "li", f"{to_the_minute(change['time'])}: ")
        _add(item, "s" if change["undone"] else "span", change["text"])


def _add_rules(body: Element, rules: Rules) -> None:
    _add(body, "h2", "Rules")
    items = SubElement(body, "ul")
    for sentence in ["Standard rules.", *describe_differences(rules)]:
        _add(items, "li", sentence)


def _seat_columns(rows: list[Row], scoring: Scoring, *, has_points: bool) -> dict[str, str]:
    columns = dict(SEATS)
    if not scoring.are_worth_showing(row["score"] for row in rows):
        del columns["score"]
    if not has_points:
        del columns["points"]
    return columns


def _fill_table(
    table: Element, columns: Mapping[str, str], rows: Iterable[Row], schedule: Row | None
) -> None:
    headings = SubElement(SubElement(table, "thead"), "tr")
    for key, heading in columns.items():
        _add(headings, "th", heading, key)
    lines = SubElement(table, "tbody")
    for row in rows:
        has_won = row["place"] == 1 and not row.get("absent")
        line = _add(lines, "tr", "", "first" if has_won else "")
        for key in columns:
            if key == "name":
                cell = _add(line, "td", "", key)
                _add(cell, "bdi", row["name"])
                notes = ", ".join(_notes(row, schedule))
                _add(cell, "small", f" {notes}" if notes else "")
            else:
                _add(line, "td", row[key], key)


def _notes(row: Row, schedule: Row | None) -> list[str]:
    """The remarks that follow a player's name."""
    notes = []
    if row.get("bot"):
        notes.append("bot")
    if row.get("absent"):
        notes.append("absent")
    if "partner" in row:
        notes.append(f"with {row['partner']}")
    if row.get("status") == "withdrawn":
        notes.append("withdrawn")
    # In a knockout nearly everybody ends up out, so there it says nothing.
    if row.get("status") == "out" and schedule and schedule["format"] == "swiss":
        notes.append("dropped")
    return notes
