"""The results as one HTML page. It is built as a tree, so that names stay text."""

from collections.abc import Iterable, Mapping
from itertools import groupby
from typing import Any
from xml.etree.ElementTree import Element, SubElement, tostring

from unoflip_host.rooms.tournament.ranking import WIN
from unoflip_net.engine.rules import Rules
from unoflip_net.rulebook import describe_differences

Row = Mapping[str, Any]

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
@media print { body { margin: 0; font-size: 10pt } }
"""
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
POINTS = (
    f"A table gives {WIN} points times the share of opponents beaten. Equal points are separated by"
    " the opponents' mean points, then tables won, the mean match score, and a lot."
)
ORDER = {
    "swiss": "A final gives no points, and decides the top places.",
    "knockout": "The stage reached comes first, and then the points at that last table.",
}


def results_page(results: Row) -> str:
    page = Element("html", lang="en")
    head, body = SubElement(page, "head"), SubElement(page, "body")
    SubElement(head, "meta", charset="utf-8")
    SubElement(head, "meta", name="viewport", content="width=device-width, initial-scale=1")
    _add(head, "title", f"{results['title']}, {results['date']}")
    _add(head, "style", STYLE)
    _add(body, "h1", results["title"])
    _add(body, "p", _summary(results))
    _standings(body, results)
    in_order = sorted(
        results["tables"], key=lambda table: (table["stage"], not table["table"], table["table"])
    )
    for _, tables in groupby(in_order, lambda table: table["stage"]):
        _stage(body, list(tables), results["schedule"])
    if results["changes"]:
        _add(body, "h2", "The organiser's changes")
        changes = SubElement(body, "ol")
        for change in results["changes"]:
            item = _add(changes, "li", f"{change['time'][:16].replace('T', ' ')}: ")
            _add(item, "s" if change["undone"] else "span", change["text"])
    _add(body, "h2", "Rules")
    rules = SubElement(body, "ul")
    for sentence in ["Standard rules.", *describe_differences(Rules(**results["rules"]))]:
        _add(rules, "li", sentence)
    return f"<!DOCTYPE html>\n{tostring(page, encoding='unicode', method='html')}\n"


def _add(parent: Element, tag: str, text: object, style: str = "") -> Element:
    element = SubElement(parent, tag, {"class": style} if style else {})
    element.text = str(text)
    return element


def _summary(results: Row) -> str:
    facts = [results["date"], "UNO Flip"]
    if schedule := results["schedule"]:
        facts += [f"{schedule['format']}, at tables of up to {schedule['table_size']}"]
        facts += [f"{len(results['standings'])} entrants"]
    return " · ".join(facts + ["not finished"] * (not results["finished"]))


def _standings(body: Element, results: Row) -> None:
    schedule, standings = results["schedule"], results["standings"]
    _add(body, "h2", "Standings" if schedule else "The last match")
    columns = {
        key: heading
        for key, heading in (STANDINGS if schedule else SEATS).items()
        if any(row.get(key) if key in ONLY_IF_USED else key in row for row in standings)
    }
    _rows(SubElement(_add(body, "div", "", "wide"), "table"), columns, standings, schedule)
    if schedule:
        explained = schedule["format"] == "knockout" or schedule["final"]
        _add(body, "p", f"{POINTS} {ORDER[schedule['format']] * explained}".rstrip())


def _stage(body: Element, tables: list[Row], schedule: Row | None) -> None:
    first = tables[0]
    title = f"{'Stage' if schedule else 'Match'} {first['stage']}"
    _add(body, "h2", "The final" if first["final"] else title)
    gives_points = schedule and not (first["final"] and schedule["format"] == "swiss")
    columns = {key: heading for key, heading in SEATS.items() if key != "points" or gives_points}
    grid = _add(body, "div", "", "stage")
    for result in tables:
        table, rounds = SubElement(grid, "table"), result["rounds"]
        caption = f"Table {result['table']}, {rounds} round{'s' * (rounds != 1)}"
        _add(table, "caption", caption if result["table"] else "Bye")
        _rows(table, columns, result["standings"], schedule)


def _rows(
    table: Element, columns: Mapping[str, str], rows: Iterable[Row], schedule: Row | None
) -> None:
    headings, lines = SubElement(SubElement(table, "thead"), "tr"), SubElement(table, "tbody")
    for key, heading in columns.items():
        _add(headings, "th", heading, key)
    swiss = schedule is not None and schedule["format"] == "swiss"
    for row in rows:
        line = _add(lines, "tr", "", "first" * (row["place"] == 1 and not row.get("absent")))
        notes = [note for note in ("bot", "absent") if row.get(note)]
        notes += ["withdrawn"] * (row.get("status") == "withdrawn")
        notes += ["dropped"] * (row.get("status") == "out" and swiss)
        for key in columns:
            cell = _add(line, "td", "" if key == "name" else row[key], key)
            if key == "name":
                _add(cell, "bdi", row[key])
                _add(cell, "small", f" {', '.join(notes)}".rstrip())
