"""The `spoonbot` command."""


def main() -> None:
    from bot.cli.app import main as run

    run()
