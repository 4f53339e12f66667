import pytest

from unoflip_net.config.settings import SETTINGS_FILE, Settings, load_settings, save_setting
from unoflip_net.errors import UnoflipError
from unoflip_net.storage import paths

CLEAN = '# Mine\nname = "Zoë"\nbell = false\n'


def write(data):
    path = paths.folder() / SETTINGS_FILE
    path.write_bytes(data)
    return path


@pytest.mark.parametrize(
    "data",
    [
        *(CLEAN.encode(name) for name in ("utf-8", "utf-8-sig", "utf-16", "cp1252")),
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.replace("ë", "e\u0308").encode(),
        'NAME = Zoë\nBell = "No"'.encode(),
        "name = “Zoë”\nbell = OFF".encode(),
        f"```\n{CLEAN}```".encode(),
    ],
)
def test_settings_as_people_save_and_type_them(data):
    write(data)
    assert load_settings(paths.home()) == Settings(name="Zoë", bell=False)


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("animation = false", r"line 2.*did you mean animations\?"),
        ("bell = 'loud'", "line 2: bell can't be"),
        ("bell", "line 2"),
        (f"name = '{'x' * 25}'", "name: A name can have at most 24"),
    ],
)
def test_a_mistake_is_never_ignored(line, complaint):
    write(f"plain = true\n{line}\n".encode())
    with pytest.raises(UnoflipError, match=rf"settings\.toml, {complaint}"):
        load_settings(paths.home())


@pytest.mark.parametrize(
    "name",
    [
        "O'Neil",
        "007",
        "Dr. No",
        "Mary Ann",
        "C#",
        "😀 Ann",
        "42",
        "0xCAFE",
        "true",
        "nan",
        "2001-02-03",
    ],
)
def test_a_name_needs_no_quotes(name):
    write(f"name = {name}  # me".encode())
    assert load_settings(paths.home()).name == name


def test_without_a_file_the_name_is_the_login_name(monkeypatch):
    monkeypatch.setattr("getpass.getuser", lambda: "ann")
    assert load_settings(paths.home()) == Settings(name="Ann")


def test_saving_changes_one_line_and_keeps_the_others():
    path = write("# Mine\u2028too\r\nName = Zoë\r\nbell = no\r\n".encode("utf-16"))
    save_setting(paths.home(), "name", 'A "B" \\ 李')
    save_setting(paths.home(), "plain", True)
    assert path.read_text(encoding="utf-8").startswith("# Mine\u2028too\n")
    assert load_settings(paths.home()) == Settings(name='A "B" \\ 李', bell=False, plain=True)
