"""A throw-away PostgreSQL cluster on loopback."""

import contextlib
import importlib.util
import itertools
import os
import shutil
import subprocess
from pathlib import Path

from tests.servers.local import HOST, free_port, missing, scratch_folder


class Postgres:
    def __init__(self, programs, folder):
        self.port = free_port()
        self._programs = programs
        self._folder = folder
        self._numbers = itertools.count(1)
        # PostgreSQL refuses to run as root.
        self._user = "postgres" if os.geteuid() == 0 else None
        if self._user:
            shutil.chown(folder, self._user)
        self._run("initdb", "-U", "spoonbot", "-A", "trust", "-E", "UTF8", "--no-locale", "-N")

    def new_database(self, encoding="UTF8"):
        """The URL of an empty database, as the config takes it and SQLAlchemy does too."""
        import psycopg

        name = f"game{next(self._numbers)}"
        server = f"spoonbot@{HOST}:{self.port}"
        with psycopg.connect(f"postgresql://{server}/postgres", autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name} ENCODING {encoding} TEMPLATE template0")
        return f"postgresql+psycopg://{server}/{name}"

    def start(self):
        options = f"-h {HOST} -p {self.port} -k {self._folder} -c fsync=off -c shared_buffers=16MB"
        self._run("pg_ctl", "start", "-w", "-l", self._folder / "log", "-o", options)

    def stop(self):
        if (self._folder / "data" / "postmaster.pid").exists():
            self._run("pg_ctl", "stop", "-w", "-m", "immediate")

    def _run(self, program, *arguments):
        done = subprocess.run(
            [self._programs / program, "-D", self._folder / "data", *arguments],
            user=self._user,
            cwd=self._folder,
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stdout + done.stderr


@contextlib.contextmanager
def postgres():
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    initdb = debian[-1] if debian else shutil.which("initdb")
    if not initdb:
        missing("PostgreSQL is not installed (Debian: postgresql)")
    if not importlib.util.find_spec("psycopg"):
        missing("psycopg is not installed (the postgres extra)")
    with scratch_folder("postgres-") as folder:
        server = Postgres(Path(initdb).resolve().parent, folder)
        try:
            server.start()
            yield server
        finally:
            server.stop()
