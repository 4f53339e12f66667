from datetime import date
from html.parser import HTMLParser

from unoflip_host.rooms.single import single_table
from unoflip_host.storage.export import results_of, standings_sheet, tables_sheet, write_export
from unoflip_host.table.table import TURNS_TO_COUNT
from unoflip_net.records import outcome, read_record, replay
from unoflip_protocol.features import BOT

MARKUP = "<script>&amp;<!--"


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.texts = set(), []
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)

    def handle_data(self, data):
        self.texts.append(data)


def export(world, folder):
    game = world.store.load()
    return write_export(folder, game, results_of(game))


def test_the_export_has_everybody_and_its_points_add_up(event):
    first_day, world = date.today().isoformat(), event(bots=1, stages=2, table_size=2, final=True)
    players = [world.join("Ann"), world.join("Program", features=(BOT,))]
    world.admin("start")
    world.play_until(lambda: world.room.farewell, players)
    results = results_of(world.store.load())
    assert first_day <= results["date"] <= date.today().isoformat()
    assert (results["rules"]["hand_size"], results["schedule"]["format"]) == (3, "swiss")
    assert [row["name"] for row in results["standings"] if not row["bot"]] == ["Ann"]
    assert [table["stage"] for table in results["tables"] if table["final"]] == [3]
    header, *standings = standings_sheet(results)
    assert header[:3] == ["place", "name", "score"] and len(standings) == 3
    header, *seats = tables_sheet(results)
    assert len(seats) == 8
    assert sum(row[header.index("points")] for row in seats) == sum(row[2] for row in standings)


def test_names_stay_text_on_the_page(event, tmp_path):
    world = event(bots=5, start_at=5, format="knockout", table_size=2)
    world.room.config.title = MARKUP
    world.admin("rename", "Ada Bot", MARKUP)
    world.play_until(lambda: world.room.farewell)
    page = Page(export(world, tmp_path)[3])
    assert not page.tags & {"script", "link", "img", "a"}
    assert page.texts.count(MARKUP) >= 3 and {"The final", "Bye", "Tie-break"} <= set(page.texts)


def test_a_round_is_exported_once_it_is_over_even_by_time(event, tmp_path):
    world = event(start_at=2, stages=1, stage_time=20, rules={"hand_size": 10, "rounds": 2})
    ann, bo = world.join("Ann"), world.join("Bo")
    world.play_until(lambda: ann.table.round == 2, [ann, bo])
    world.play_until(lambda: world.table.move_log.fewest_turns() == TURNS_TO_COUNT, [ann, bo])
    assert [path.name for path in export(world, tmp_path)[-1].iterdir()] == [
        "stage-01-table-01-round-01.json"
    ]
    world.admin("rename", "Bo", "Bob")
    world.play_until(lambda: world.room.farewell)
    first, second = map(read_record, sorted(export(world, tmp_path)[-1].iterdir()))
    assert sorted(first.players) == ["Ann", "Bob"] and replay(first).state.winner is not None
    assert outcome(replay(second))["held"] == [player.gain for player in ann.table.players]


def test_another_games_records_are_not_written_over(event, tmp_path):
    world = event(bots=2, start_at=2, stages=1)
    world.play_until(lambda: world.room.farewell)
    game = world.store.load()
    assert write_export(tmp_path, game, results_of(game))[-1].name == "records"
    game.room.game = "f" * 12
    assert write_export(tmp_path, game, results_of(game))[-1].name == f"records-{'f' * 12}"


def test_a_table_keeps_only_its_latest_rounds_and_matches(new_world, monkeypatch, tmp_path):
    monkeypatch.setattr(single_table, "KEPT_ROUNDS", 3)
    monkeypatch.setattr(single_table, "KEPT_MATCHES", 5)
    world = new_world(bots=2, start_at=2, matches=8, rules={"hand_size": 1, "scoring": "single"})
    world.play_until(lambda: world.room.farewell)
    assert [result.stage for result in world.store.load().results] == [4, 5, 6, 7, 8]
    *_, page, records = export(world, tmp_path)
    assert sorted(path.name[:8] for path in records.iterdir()) == [
        "stage-06",
        "stage-07",
        "stage-08",
    ]
    assert "Match 8" in Page(page).texts


def test_the_page_has_a_knockouts_bracket_and_marks_corrected_tables(event, tmp_path):
    world = event(bots=8, start_at=8, format="knockout", advance=2)
    world.play_until(lambda: world.room.farewell)
    last = world.room.results[0].placings[-1].name
    world.desk("correct", 1, world.room.results[0].number, f"{last}=absent")
    texts = Page(export(world, tmp_path)[3]).texts
    assert "Bracket" in texts and texts.count("final") == 4 and texts.count("wins") == 1
    assert len([text for text in texts if text.endswith(", corrected")]) == 1
    world.desk("undo")
    assert not any(table["corrected"] for table in results_of(world.store.load())["tables"])
