import re
import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sqlalchemy import make_url

from bot.config import (
    Config,
    ConfigError,
    GameConfig,
    ImapConfig,
    Limits,
    ListenerConfig,
    ProofConfig,
    SmtpConfig,
    config_text,
    find_config,
    load_config,
    parse_config,
)
from bot.resources import EXAMPLE_CONFIG

ADDRESS = 'address = "Bot@Example.org"\n'
GAME = """
[games."Café"]
kind = "nomic"
list_address = "nomic@example.org"
referee = "ref@example.org"
"""
IMAP = '[imap]\nhost = "imap.example.org"\nuser = "bot"\n'
LOGIN = IMAP + 'password_env = "PASSWORD"\n'
NEW_GAME = {
    "address": "bot@example.org",
    "game": "Spoons",
    "kind": "nomic",
    "list_address": "nomic@example.org",
    "referee": "ref@example.org",
}


@pytest.fixture
def load(tmp_path):
    def write_and_load(text, folder=tmp_path):
        (folder / "config.toml").write_bytes(text if isinstance(text, bytes) else text.encode())
        return load_config(folder / "config.toml")

    return write_and_load


def test_the_config_in_the_docs_loads_with_its_code_fence(load):
    page = (EXAMPLE_CONFIG.parent / "docs" / "config.md").read_text()
    assert load(re.search(r"(?s)```toml.*?```", page)[0]).game().name == "Spoon Nomic"


def test_the_least_config(load, tmp_path):
    config = load(ADDRESS + GAME)
    assert config.address == "bot@example.org"
    assert config.database_url == f"sqlite:///{tmp_path}/spoonbot.db"
    assert (config.imap, config.smtp, config.listener) == (None, None, None)
    assert config.game().name == "Café"


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
)
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("title", ["", "Our club's bot\n\n"])
def test_files_as_editors_save_them(load, encoding, newline, title):
    text = (title + ADDRESS + GAME).replace("\n", newline)
    assert load(text.encode(encoding)) == load(ADDRESS + GAME)


@pytest.mark.parametrize(
    ("middle", "message"),
    [
        ('databse = "x.db"', 'databse is not a known key. Did you mean "database"?'),
        (LOGIN + "prot = 1", 'imap.prot is not a known key. Did you mean "port"?'),
        (LOGIN + "poll = 1", 'Did you mean "poll_seconds"?'),
        (LOGIN + 'username = "bot"', 'Did you mean "user"?'),
        (LOGIN + "plus_addressing = true", "belongs at the top"),
        ("strict = true", "strict belongs under [proof]"),
        ("[limits]\nzzz = 1", "The keys here are: message_bytes"),
        (IMAP + 'password = "hunter2"', "imap.password must not be in this file"),
        (IMAP + 'password_env = "hunter2!"', "not the secret itself"),
        (IMAP + "password_env = hunter2", "line 5 (password_env) is not valid TOML"),
        (IMAP + 'password_command = "echo hunter2 | cat"', "not run by a shell"),
        (IMAP + "password_command = []", "must be a command"),
        (IMAP, "imap needs a way to log in"),
        (LOGIN + 'token_env = "T"', "imap has password_env and token_env. Keep one"),
        (LOGIN + 'security = "plain"', "only on loopback"),
        (LOGIN + 'security = "starttls"', "imap.security must be 'tls' or 'plain'"),
        (LOGIN + 'port = "993"', "imap.port must be a whole number, without quotes"),
        (LOGIN + "port = 99999", "imap.port must be at most 65535"),
        (LOGIN + "poll_seconds = 0", "imap.poll_seconds must be more than 0"),
        (LOGIN + LOGIN, "may appear only once"),
        ('[smtp]\nhost = "bot:hunter2@example.org"', "smtp.host must be a bare host name"),
        ('[smtp]\nhost = "example.org"\ntoken_env = "T"', "smtp has token_env but no user"),
        ("[smtp]", "smtp.host is missing"),
        ('smtp = "example.org"', "smtp must be a table, headed [smtp]"),
        ('database = "mysql://bot:hunter2@example.org/x"', "database must be"),
        ('database = "sqlite:///:memory:"', "database must be"),
        ('database = "postgresql://bot:hunter2@example.org:port/x"', "database must be"),
        ('name = "Bot\\nBcc: x@example.org"', "name must be one line"),
        ("name = “Bot”", "straight quotes"),
        ('maps = "C:\\maps"', "single quotes"),
        ('[games]\nkind = "nomic"', "Head it [games.NAME]"),
        (GAME.replace("Café", "CAFÉ"), "only in case"),
        (GAME.replace("Café", "B").replace("ref@", "nomic@"), "three different addresses"),
        (GAME.replace("Café", "B").replace("ref@", "Ref <r@"), "games.B.referee must be one bare"),
        (GAME.replace("Café", "B") + 'list_dkim_domain = "example.org"', "Set proof.authserv_id"),
    ],
)
def test_a_mistake_is_named_and_no_secret_is_echoed(load, middle, message):
    with pytest.raises(ConfigError, match=re.escape(message)) as failure:
        load(f"{ADDRESS}{middle}\n{GAME}")
    assert "config.toml" in str(failure.value)
    assert "hunter2" not in str(failure.value)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (b"", "address is missing.*\n.*games is missing"),
        ("database: other.db\n" + ADDRESS + GAME, "line 1 is not valid TOML"),
    ],
)
def test_files_that_cannot_be_read_without_guessing(load, text, message):
    with pytest.raises(ConfigError, match=message):
        load(text)


@given(st.data())
def test_any_value_anywhere_loads_or_is_explained(data):
    lines = re.sub(r"(?m)^#(?=\[)", "", EXAMPLE_CONFIG.read_text()).splitlines()
    places = [number for number, line in enumerate(lines) if re.match(r"#?\w+ = ", line)]
    place = data.draw(st.sampled_from(places))
    values = ['""', '"~nobody-here/x"', "-1", "nan", "[[]]", "{a=1}", "true", "2024-01-01", '"["']
    lines[place] = f"{lines[place].lstrip('#').split()[0]} = {data.draw(st.sampled_from(values))}"
    try:
        assert make_url(parse_config("\n".join(lines), EXAMPLE_CONFIG.parent).database_url)
    except ConfigError as error:
        assert lines[place].split()[0] in str(error)


def test_paths_are_relative_to_the_file(load, tmp_path):
    (folder := tmp_path / "why? 100%25").mkdir()
    top = 'database = "sqlite:///data/g.db"\ntemplates = "wording"\nmaps = "/srv/maps"\n'
    config = load(ADDRESS + top + GAME + 'site_dir = "site"', folder)
    assert make_url(config.database_url).database == str(folder / "data/g.db")
    assert (config.templates, config.game().site_dir) == (folder / "wording", folder / "site")
    assert str(config.maps) == "/srv/maps"


@pytest.mark.parametrize("scheme", ["postgres", "postgresql", "postgresql+psycopg"])
def test_postgresql_uses_psycopg_3(load, scheme):
    config = load(f'{ADDRESS}database = "{scheme}://bot:hunter2@db.example.org/games"{GAME}')
    assert config.database_url == "postgresql+psycopg://bot:hunter2@db.example.org/games"
    assert config.database_path is None
    assert "hunter2" not in repr(config)


@pytest.mark.parametrize(
    ("keys", "expected"),
    [({}, ("starttls", 587)), ({"security": "TLS"}, ("tls", 465)), ({"port": 465}, ("tls", 465))],
)
def test_port_and_security_imply_each_other(keys, expected):
    smtp = SmtpConfig(host="example.org", **keys)
    assert (smtp.security, smtp.port) == expected


def test_picking_a_game(load):
    config = load(ADDRESS + GAME + GAME.replace("Café", "Spoons"))
    assert config.game("spoons").name == "Spoons"
    with pytest.raises(ConfigError, match="--game: Café, Spoons"):
        config.game(None)
    with pytest.raises(ConfigError, match='Did you mean "Spoons"'):
        config.game("Spoon")


def test_finding_the_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("SPOONBOT_CONFIG", raising=False)
    with pytest.raises(ConfigError, match="spoonbot init"):
        find_config(None)
    for name in ("config.toml", "named.toml", "given.toml"):
        (tmp_path / name).touch()
    assert find_config(None) == tmp_path / "config.toml"
    monkeypatch.setenv("SPOONBOT_CONFIG", "named.toml")
    assert find_config(None) == tmp_path / "named.toml"
    assert find_config("given.toml") == tmp_path / "given.toml"
    assert find_config(tmp_path) == tmp_path / "config.toml"


def test_the_example_has_every_key_and_true_defaults():
    example = tomllib.loads(re.sub(r"(?m)^#(?=\S)", "", EXAMPLE_CONFIG.read_text()))
    [(name, game)] = example["games"].items()
    for model, table in {
        Config: example,
        ImapConfig: example["imap"],
        SmtpConfig: example["smtp"],
        ListenerConfig: example["listener"],
        ProofConfig: example["proof"],
        Limits: example["limits"],
        GameConfig: game | {"name": name},
    }.items():
        assert table.keys() == model.model_fields.keys()
        for key, field in model.model_fields.items():
            if isinstance(field.default, str | int) and (key, field.default) != ("port", 0):
                assert table[key] == field.default
    assert load_config(EXAMPLE_CONFIG).imap.port == example["imap"]["port"]


def test_init_writes_only_the_servers_that_it_is_given(load):
    bare = load(config_text(**NEW_GAME))
    assert (bare.imap, bare.smtp, bare.listener) == (None, None, None)
    smtp = {"host": "localhost", "security": "plain"}
    config = load(config_text(**NEW_GAME, smtp=smtp, listener={}))
    assert (config.imap, config.smtp.port, config.smtp.user) == (None, 25, None)
    assert config.listener.host == "127.0.0.1"


@given(
    st.text(st.characters(categories=["L", "N", "P", "S"]) | st.sampled_from('"\\]#'), min_size=1)
)
def test_any_name_survives_writing(name):
    text = config_text(**NEW_GAME | {"game": name}, referee_name=name)
    game = parse_config(text, EXAMPLE_CONFIG.parent).game()
    assert (game.name, game.referee_name) == (name, name)


@pytest.mark.parametrize(
    "change",
    [{"game": "a\nb"}, {"game": ""}, {"referee": "nobody"}, {"smtp": {"host": "a", "prot": 1}}],
)
def test_init_never_writes_what_would_not_load(change):
    with pytest.raises(ConfigError):
        config_text(**NEW_GAME | change)
