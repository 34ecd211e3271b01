"""A real Dovecot 2.3 on loopback. Every user name has a mailbox, and the same password."""

import contextlib
import grp
import imaplib
import itertools
import os
import pwd
import shutil
import socket
import subprocess
import time
from datetime import UTC, datetime

from tests.servers.local import HOST, Certificate, free_ports, missing, scratch_folder, wait_until

PASSWORD = 'open "sesame"'
TOKEN = "an-access-token"  # for XOAUTH2
USER = "spoonbot@example.org"


class Dovecot:
    token = TOKEN

    def __init__(self, program, folder, extra_config, password):
        self.password = password
        self.folder = folder
        self.plain_port, self.port = free_ports(2)
        self._certificate = Certificate(folder)
        self.ca_file = self._certificate.ca_file
        self._program = program
        self._process = None
        self._numbers = itertools.count(1)
        self._write_config(extra_config)

    def settings(self, user=USER, **changes):
        """The [imap] table, over TLS. A change to None removes that key."""
        table = {
            "host": HOST,
            "port": self.port,
            "ca_file": str(self.ca_file),
            "user": user,
            "password_command": ["echo", self.password],
        }
        return {key: value for key, value in (table | changes).items() if value is not None}

    def new_user(self):
        return f"bot{next(self._numbers)}@example.org"

    @contextlib.contextmanager
    def client(self, user=USER):
        with imaplib.IMAP4(HOST, self.plain_port, timeout=20) as client:
            client.sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            client.login(user, self.password)
            yield client

    def append(self, *messages, user=USER, arrived=None, folder="INBOX"):
        with self.client(user) as client:
            for raw in messages:
                status, reply = client.append(folder, None, arrived or datetime.now(UTC), raw)
                assert status == "OK", reply

    def withhold(self, raw, user=USER, arrived=None):
        """Deliver a message that the server lists but cannot read, until its file's mode is mended.

        Under `imap_fetch_failure = no-after` it answers NO once. Otherwise it hangs up.
        """
        with self.client(user) as client:
            client.select()  # This makes the Maildir.
        maildir = self.folder / "mail" / user
        name = f"{int(time.time())}.M{next(self._numbers)}.test,S={len(raw)},W={len(raw)}:2,"
        draft, owner = maildir / "tmp" / name, maildir.stat()
        draft.write_bytes(raw)
        os.chown(draft, owner.st_uid, owner.st_gid)
        if arrived:
            os.utime(draft, (arrived.timestamp(),) * 2)
        draft.chmod(0)
        return draft.rename(maildir / "cur" / name)

    def renumber(self, user=USER):
        """Give the inbox a new UIDVALIDITY and new UIDs, as a move between servers would."""
        with self.client(user) as client:
            before = int(client.status("INBOX", "(UIDVALIDITY)")[1][0].split()[-1].rstrip(b")"))
        self.stop()
        maildir = self.folder / "mail" / user
        for index in maildir.glob("dovecot*.index*"):
            index.unlink()
        (maildir / "dovecot-uidlist").write_text(f"3 V{before + 1} N1\n")
        self.start()

    def start(self):
        self._process = subprocess.Popen(
            [self._program, "-F", "-c", self.folder / "dovecot.conf"],
            stdin=subprocess.DEVNULL,
            start_new_session=True,
        )
        wait_until(self._is_up, "Dovecot to start")

    def stop(self):
        """Stop at once, cutting off every client."""
        process, self._process = self._process, None
        if process:
            # Asked politely, its workers linger. They are all in the group that start() made.
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, 9)
            process.wait()
            (self.folder / "run" / "master.pid").unlink(missing_ok=True)
            wait_until(lambda: not self._listens(), "Dovecot to stop")

    def _is_up(self):
        assert self._process.poll() is None, "Dovecot stopped; its reason is on stderr"
        return self._listens()

    def _listens(self):
        with socket.socket() as probe:
            return probe.connect_ex((HOST, self.plain_port)) == 0

    def _write_config(self, extra):
        if os.geteuid() == 0:
            owner, internal, login = map(pwd.getpwnam, ("nobody", "dovecot", "dovenull"))
        else:
            owner = internal = login = pwd.getpwuid(os.geteuid())
        folder = self.folder
        (folder / "mail").mkdir()
        os.chown(folder / "mail", owner.pw_uid, owner.pw_gid)
        secrets = {"password": self.password, "token": TOKEN}
        for name, secret in secrets.items():
            (folder / name).write_text(f"anyone:{{PLAIN}}{secret}::::::\n")
            (folder / name).chmod(0o644)
        (folder / "dovecot.conf").write_text(f"""\
protocols = imap
listen = {HOST}
base_dir = {folder}/run
state_dir = {folder}/state
log_path = {folder}/log
default_internal_user = {internal.pw_name}
default_internal_group = {grp.getgrgid(internal.pw_gid).gr_name}
default_login_user = {login.pw_name}
first_valid_uid = 1
mail_location = maildir:{folder}/mail/%u
mail_fsync = never
mail_max_userip_connections = 100
ssl_cert = <{self._certificate.key_and_chain}
ssl_key = <{self._certificate.key_and_chain}
auth_mechanisms = plain xoauth2
auth_failure_delay = 0
passdb {{
  driver = passwd-file
  mechanisms = plain
  args = username_format=anyone {folder}/password
  override_fields = nodelay=y
}}
passdb {{
  driver = passwd-file
  mechanisms = xoauth2
  args = username_format=anyone {folder}/token
  override_fields = nodelay=y
}}
userdb {{
  driver = static
  args = uid={owner.pw_uid} gid={owner.pw_gid} home={folder}/mail/%u allow_all_users=yes
}}
service imap-login {{
  chroot =
  inet_listener imaps {{
    port = {self.port}
  }}
  inet_listener imap {{
    port = {self.plain_port}
  }}
}}
# Without its penalty socket, a wrong password does not slow the next test's login.
service anvil {{
  chroot =
  unix_listener anvil-auth-penalty {{
    mode = 0
  }}
}}
{extra}
""")


@contextlib.contextmanager
def dovecot(extra_config="", password=PASSWORD):
    program = shutil.which("dovecot") or shutil.which("dovecot", path="/usr/sbin")
    if not program:
        missing("Dovecot is not installed (Debian: dovecot-imapd)")
    version = subprocess.run([program, "--version"], capture_output=True, text=True).stdout
    if not version.startswith("2.3"):
        missing(f"the test config is for Dovecot 2.3, not {version.strip()}")
    with scratch_folder("dovecot-") as folder:
        server = Dovecot(program, folder, extra_config, password)
        try:
            server.start()
            yield server
        finally:
            server.stop()
