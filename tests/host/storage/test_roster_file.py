import io
import sys
import zipfile

import openpyxl
import pytest
from odf import opendocument, table
from odf import text as odf_text

from unoflip_host.commands.signups import read_signups
from unoflip_host.storage.signups.sheet import NamesInDoubt, Sheet
from unoflip_net.errors import UnoflipError

SEEDED = [("Ann Lee", 2), ("Zoë", None), ("Bo Ng", 1)]


@pytest.fixture
def read(tmp_path):
    def read(text, saved_as="utf-8", encoding=None, columns=()):
        data = text if isinstance(text, bytes) else text.encode(saved_as)
        (tmp_path / "list.csv").write_bytes(data)
        signups = Sheet(tmp_path / "list.csv", encoding, print).signups(columns)
        return [(signup.name, signup.seed) for signup in signups]

    return read


@pytest.mark.parametrize("saved_as", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        "name,seed\nAnn Lee,2\nZoë,\nBo Ng,1\n",
        "sep=;\r\nSEED;Paid;NAME\r\n2,0;x;Ann Lee\r\n;;\r\n-;x;Zoë\r\n1;; Bo Ng\r\n3;;\r\n",
        "Players, December\n\nPlayer\tSeed\nAnn Lee\t#2\nZoë\tn/a\nBo Ng\t1.0\nTotal\t3",
        'Time,Name,Team name,"What is your\nname?",Seed (if any)\n'
        "1,,A,Ann Lee,2\n2,,B,Zoë\n3,,C,Bo Ng,1",
        "Last name,First name,Seeding\nLee,Ann,2\n,Zoë,\nNg,Bo,1st\n",
        "Name;Surname;Seed\nAnn;Lee;2\nZoë\nName;Surname;Seed\nBo;Ng;1\n",
        "| Name | Seed |\n|---|---|\n| Ann Lee | 2 |\n| Zoë | |\n| Bo Ng | 1 |\n",
        "Ann Lee, 2\nZoë\nBo Ng, 1\n",
    ],
)
def test_sheets_as_people_save_them(read, text, saved_as):
    assert read(text, saved_as) == SEEDED


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Ann\n\nPlayer 2\n\nLee, Bo\n", ["Ann", "Player 2", "Lee, Bo"]),
        ("Ann\nPlayer\n007", ["Ann", "Player", "007"]),
        ("Club night\n\nNames:\nLee, Ann\nNg, Bo\n", ["Lee, Ann", "Ng, Bo"]),
        ("Players\nName\nAnn,\nBo,\n", ["Ann", "Bo"]),
        ("Names\n- Ann\n- Bo\n", ["Ann", "Bo"]),
        ("Who is playing?\nAnn\nBo\n", ["Ann", "Bo"]),
        ("Ann?\nBo\n", ["Ann?", "Bo"]),
        ("Name,Name2\nAnn,Al\nBo,\n", ["Ann", "Bo"]),
        ("For Friday:\nAnn\nBo\n", ["Ann", "Bo"]),
        ("Member #,First name,Last name,Full name\n7,Ann,Lee,Ann Lee", ["Ann Lee"]),
        ("What is your name?,Member?,Parent's name\nAnn,Yes,Al\nBo,No,Cy", ["Ann", "Bo"]),
        ("1. Ann\n2. Bo\n", ["Ann", "Bo"]),
        ("```\nname\n'=Ann\n'Bo\n```", ["=Ann", "'Bo"]),
        ("Full name,Role\nAnn,player\nBo,player", ["Ann", "Bo"]),
        ("Order,Ticket First Name,Ticket Last Name\n1,Ann,Lee\n2,Bo,Ng", ["Ann Lee", "Bo Ng"]),
        ("Nom;Prénom\nLee;Ann\nNg;Bo", ["Ann Lee", "Bo Ng"]),
        ("ID,Email,Name,Name2\n1,anonymous,,Ann\n2,anonymous,,Bo", ["Ann", "Bo"]),
        ("Name,Your name\nAnn,Ann\nBo,BO", ["Ann", "BO"]),
        ("Name\nAnn Lee,,,,1,,\nBo,,,,,,\n", ["Ann Lee", "Bo"]),
        ("Name\nNg, Y\nSmith, John, Jr.\n", ["Ng, Y", "Smith, John, Jr."]),
        ("Username\nann_lee\nbo\n", ["ann_lee", "bo"]),
        ("# Exported today\nUsername\nbo\n", ["bo"]),
        ("Name1\nName2\n", ["Name1", "Name2"]),
        ("Players:\n;;Ann\n;;Bo\n", ["Ann", "Bo"]),
        ("Name,Username\nAnn,ann_lee\n", ["Ann"]),
    ],
)
def test_just_names(read, text, names):
    assert read(text) == [(name, None) for name in names]


def test_a_row_without_a_name_is_pointed_out(read, capsys):
    assert read("Name,Email\n,a@example.org\nBo,\n") == [("Bo", None)]
    assert "line 2 has no name" in capsys.readouterr().out


def test_a_rare_encoding_is_named(read):
    assert read("Name\nИван\n", "cp1251", "cp1251") == [("Иван", None)]
    with pytest.raises(UnoflipError, match="not in utf-8"):
        read("Name\nИван\n", "cp1251", "utf-8")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Name,Nickname\nAnn,A\n", '"Name" and "Nickname" could both'),
        ("First name,Last name,Nickname\nAnn,Lee,\nBo,Ng,Bobo", '"First name" and "Nickname"'),
        ("Name,What name do you play under?\nAnn Lee,Ann\n,Bo", "could both"),
        ("Ann,Lee\nBo,Ng\n", "no heading"),
        ("Club night\n\nAnn\nBo\n", "line 1 may be a title"),
        ("Name\n" + "Ann\n" * 3000 + "Bo\n", "1,024"),
        ("Name,Seed\nAnn,1.5\n", 'line 2: the seed "1.5"'),
        ("Name\nAnn\0\nBo\n", "not text"),
        ('Name\n"Ann\nBo\nCy', "quot"),
        ("Name,Seed\n", "no names"),
        ("PK\x03\x04" + "x" * 40, "save the sheet as CSV"),
        ("".join(f"P{n}\n" for n in range(50_000)), "1,024"),
        ("x" * 2**20 + "\n", "too large"),
    ],
    ids=range(13),
)
def test_what_is_ambiguous_or_wrong_names_its_cause(read, text, cause):
    with pytest.raises(UnoflipError, match=cause):
        read(text)


def test_double_submissions_are_merged_and_long_names_shortened_with_a_warning(read, capsys):
    long = "Maximiliana von Hohenberg-"
    sheet = f"Name,Seed\nAnn,3\n{long}Ost,\nANN,1\n{long}West,\nann,\n{long}Ost,\n"
    assert read(sheet) == [("Ann", 1), (long[:24], None), (f"{long[:22]} 2", None)]
    warnings = capsys.readouterr().out
    assert '"Ann" is on lines 2 and 4' in warnings and warnings.count("is shortened to") == 2


@pytest.mark.parametrize(("saved_as", "hints"), [("utf-8", 0), ("utf-16", 0), ("cp1252", 1)])
def test_only_a_guessed_encoding_gets_a_hint(read, capsys, saved_as, hints):
    read("Name\nZoë\n", saved_as)
    assert capsys.readouterr().out.count("--encoding") == hints


def test_a_letter_that_was_lost_earlier_is_no_matter_of_encoding(read, capsys):
    assert read("Name\nZo\ufffd\n") == [("Zo\ufffd", None)]
    assert "--encoding" not in capsys.readouterr().out


IN_DOUBT = [
    ("Name,Your name,Seed\nA. Lee,Ann,2\nanonymous,Bo,1", ["your NAME"], [("Ann", 2), ("Bo", 1)]),
    ("Name,Your name\nA. Lee,Ann\nanonymous,Bo", ["2"], [("Ann", None), ("Bo", None)]),
    ("Lee,Ann,paid\nNg,Bo,no", ["2", "1"], [("Ann Lee", None), ("Bo Ng", None)]),
    ("Wer;Mail\nAnn;a@example.org\nBo;b@example.org", ["Wer"], [("Ann", None), ("Bo", None)]),
    ("Name\nAnn,Lee,1\nBo,Ng,2", ["1", "2"], [("Ann Lee", None), ("Bo Ng", None)]),
    ("Name,Name2\nPa Lee,Ann\n,Bo", ["Name2"], [("Ann", None), ("Bo", None)]),
    ("Name,Who\n,Ann\n,Bo", ["Who"], [("Ann", None), ("Bo", None)]),
]


@pytest.mark.parametrize(("text", "columns", "signups"), IN_DOUBT)
def test_a_doubt_lists_the_columns_and_its_advice_works(read, text, columns, signups):
    with pytest.raises(NamesInDoubt, match=r"(?s)  2\. .*--name-column") as doubt:
        read(text)
    assert "Ann, Bo" in str(doubt.value)
    assert read(text, columns=columns) == signups


@pytest.mark.parametrize("columns", [["Nome"], ["0"], ["9" * 5000], ["Paid"], ["Name"]])
def test_a_column_that_is_missing_empty_or_there_twice_is_refused(read, columns):
    with pytest.raises(NamesInDoubt, match=r"1\. Name: Ann"):
        read("Name,Paid,Name\nAnn,,Lee\n", columns=columns)


@pytest.mark.parametrize(
    ("text", "typed", "names"),
    [
        ("Name,Your name\nA. Lee,Ann", "x\n7\n2\n", ["Ann"]),
        ("Lee,Ann\nNg,Bo", "2, 1\nn\n", ["Ann Lee", "Bo Ng"]),
        ("Wer,Wo\nAnn,Ulm", "1\ny\n", ["Ann"]),
    ],
)
def test_a_terminal_is_asked_for_the_column(tmp_path, monkeypatch, text, typed, names):
    (tmp_path / "list.csv").write_text(text, encoding="utf-8")
    for name, stream in {"stdin": io.StringIO(typed), "stderr": io.StringIO()}.items():
        stream.isatty = lambda: True
        monkeypatch.setattr(sys, name, stream)
    assert [signup.name for signup in read_signups(tmp_path / "list.csv", None, ())] == names


ROWS = [["Club night"], [], ["Seed", "Name"], [2, "Ann Lee"], [None, "Zoë"], [1, "Bo\nNg"]]


def xlsx(rows, **more_cells):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Name"])
    book.active.sheet_state = "hidden"
    book.active = book.create_sheet("Sign-ups")
    for row in rows:
        book.active.append(row)
    for cell, value in more_cells.items():
        book.active[cell] = value
    book.create_sheet("Notes").append(["Pizza at nine"])
    book.save(file)
    return file.getvalue()


def ods(rows, down=1, across=1):
    book, sheet, file = opendocument.OpenDocumentSpreadsheet(), table.Table(name="A"), io.BytesIO()
    for row in rows:
        sheet.addElement(line := table.TableRow(numberrowsrepeated=down))
        for value in row or [None]:
            cell = table.TableCell(numbercolumnsrepeated=across)
            if isinstance(value, int):
                cell = table.TableCell(valuetype="float", value=value)
            elif value:
                cell.setAttribute("valuetype", "string")
                cell.addElement(odf_text.P(text=value))
            line.addElement(cell)
    book.spreadsheet.addElement(sheet)
    book.write(file)
    return file.getvalue()


@pytest.mark.parametrize("workbook", [xlsx, ods])
def test_a_workbook_gives_what_its_csv_would(read, workbook, capsys):
    assert read(workbook(ROWS)) == SEEDED
    assert ('only its first sheet, "Sign-ups"' in capsys.readouterr().out) == (workbook is xlsx)
    assert read(workbook([["Lee, Ann"], ["Ng, Bo"]])) == [("Lee, Ann", None), ("Ng, Bo", None)]


def test_a_laptop_without_the_library_asks_for_csv(read, monkeypatch):
    monkeypatch.setitem(sys.modules, "python_calamine", None)
    with pytest.raises(UnoflipError, match="this laptop can't read: save the sheet as CSV"):
        read(xlsx(ROWS))


def another_zip():
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("word/document.xml", "<p>Ann</p>")
    return file.getvalue()


@pytest.mark.parametrize(
    "make",
    [
        another_zip,
        lambda: xlsx(ROWS)[:2000],
        lambda: xlsx(ROWS, XFD1048576="stray"),
        lambda: ods([["Ann"]], down=2000, across=1000),
    ],
    ids=["a document", "cut short", "a far cell", "repeated cells"],
)
def test_a_workbook_that_is_damaged_or_vast_is_refused_in_a_sentence(read, make):
    with pytest.raises(UnoflipError, match="damaged or too large"):
        read(make())
