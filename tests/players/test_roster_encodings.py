import pytest
from django.core.management import CommandError

from common.errors import Refusal
from players.models import Account


def roster(folder, name, encoding):
    (path := folder / "class.csv").write_bytes(f"name;email\r\n{name};ann@example.org\r\n".encode(encoding))
    return path


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("Łukasz", "cp1250"), ("Jiří", "cp1250"), ("Иван", "cp1251"), ("Ayşe-Y\u0131lmaz", "cp1254")],
)
def test_a_regional_encoding_is_refused_until_it_is_named(command, tmp_path, name, encoding):
    path = roster(tmp_path, name, encoding)
    with pytest.raises((Refusal, CommandError), match="--encoding"):
        command("enrol", path)
    assert not Account.objects.exists()
    command("enrol", path, "--encoding", encoding)
    assert Account.objects.get().player.name == name


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-16"])
def test_unicode_and_western_names_need_no_option(command, tmp_path, encoding):
    assert (
        command("enrol", roster(tmp_path, "João Conceição", encoding), "--json")["enrolled"][0]["name"]
        == "João-Conceição"
    )


def test_names_that_are_read_as_western_are_shown(command, tmp_path, capsys):
    command("enrol", roster(tmp_path, "João Conceição", "cp1252"), "--json")
    assert 'read as Windows-1252: "João Conceição"' in capsys.readouterr().err
