"""The folder of the demo's mail. It lists what it wrote, and touches nothing else."""

import re
from pathlib import Path

from bot.demo.people import Mail

_LIST = ".spoonbot-demo"


class FolderConflict(Exception):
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

    def _write(self, name: str, content: bytes) -> None:
        target = self.path / name
        try:
            file = target.open("xb")
        except FileExistsError:
            raise FolderConflict(
                f"{target} is not the demo's, and is left as it is. Give --out another folder."
            ) from None
        with file, self._list.open("a", encoding="utf-8") as written:
            print(name, file=written)
            file.write(content)

    def _clear_last_run(self) -> None:
        if self._list.exists():
            written = set(self._list.read_text("utf-8", "replace").splitlines())
            for file in self.path.glob("*.eml"):
                if file.name in written:
                    file.unlink()
        self._list.write_text("")
