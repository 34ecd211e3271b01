"""The folder that the demo fills. It lists what it wrote, and touches nothing else."""

import re
from contextlib import suppress
from pathlib import Path

from bot.demo.people import Mail

_LIST = ".spoonbot-demo"


class InTheWay(Exception):
    pass


class Folder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.mail_count = 0
        self._list = path / _LIST
        path.mkdir(parents=True, exist_ok=True)
        self._clear_last_run()

    def keep(self, mail: Mail) -> None:
        self.mail_count += 1
        sender = mail.message["From"].addresses[0].username
        recipient = mail.message["To"].addresses[0].username
        subject = re.sub(r"\[.*?\]", "", mail.subject)
        words = re.findall("[a-z0-9]+", f"{sender} to {recipient} {subject}".lower())
        self._write(f"{self.mail_count:03}-{'-'.join(words[:10])}.eml", mail.raw)

    def copy(self, source: Path) -> Path:
        """Copy a whole folder in, and say where it is."""
        for file in sorted(source.rglob("*")):
            if file.is_file():
                self._write(file.relative_to(source.parent).as_posix(), file.read_bytes())
        return self.path / source.name

    def _write(self, name: str, content: bytes) -> None:
        target = self.path / name
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            file = target.open("xb")
        except FileExistsError:
            raise InTheWay(
                f"{target} is not the demo's, and is left as it is. Give --out another folder."
            ) from None
        with file, self._list.open("a", encoding="utf-8") as written:
            print(name, file=written)
            file.write(content)

    def _clear_last_run(self) -> None:
        root = self.path.resolve()
        names = self._list.read_text("utf-8", "replace").splitlines() if self._list.exists() else []
        for file in (root / name for name in names):
            if file.is_file() and file.resolve().is_relative_to(root):
                file.unlink()
                with suppress(OSError):  # It holds something else.
                    for parent in file.relative_to(root).parents[:-1]:
                        (root / parent).rmdir()
        self._list.write_text("")
