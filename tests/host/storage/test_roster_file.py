import pytest

from unoflip_host.storage.roster_file import read_roster
from unoflip_net.errors import UnoflipError

SEEDED = [("Ann Lee", 2), ("Zoë", None), ("Bo Ng", 1)]


@pytest.fixture
def read(tmp_path):
    def read(text, saved_as="utf-8", encoding=None):
        (tmp_path / "list.csv").write_bytes(text.encode(saved_as))
        return [(s.name, s.seed) for s in read_roster(tmp_path / "list.csv", encoding, print)]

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
        ("For Friday:\nAnn\nBo\n", ["Ann", "Bo"]),
        ("Member #,First name,Last name,Full name\n7,Ann,Lee,Ann Lee", ["Ann Lee"]),
        ("What is your name?,Member?,Parent's name\nAnn,Yes,Al\nBo,No,Cy", ["Ann", "Bo"]),
        ("1. Ann\n2. Bo\n", ["Ann", "Bo"]),
        ("```\nname\n'=Ann\n'Bo\n```", ["=Ann", "'Bo"]),
        ("Full name,Role\nAnn,player\nBo,player", ["Ann", "Bo"]),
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
        ("Name\nAnn\nBo\nANN\n", "lines 2 and 4"),
        ("Name,Seed\nAnn,1.5\n", 'line 2: the seed "1.5"'),
        ("Name\n" + "x" * 25, "line 2.*24 characters"),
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
