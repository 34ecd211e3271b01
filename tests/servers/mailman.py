"""A real Mailman 3 on loopback: posts go in by LMTP, and come out by SMTP at a port of our choice.

It lives in a venv of its own, which `make test MAILMAN=1` creates. MAILMAN_VENV names another.
"""

import contextlib
import json
import os
import signal
import smtplib
import socket
import subprocess
from pathlib import Path

import pytest

from tests.servers.local import HOST, free_port, scratch_folder, wait_until

_DEFAULT_VENV = Path(__file__).resolve().parents[2] / ".venv-mailman"
_IDLE_RUNNERS = ("archive", "bounces", "command", "digest", "nntp", "rest", "retry", "task")
_BUSY_RUNNERS = ("in", "pipeline", "out", "virgin")

# Run first by each of Mailman's processes. Asking for this machine's full name can reach the DNS.
_LOOPBACK_ONLY = f"""
import socket, sys

def refuse_other_hosts(event, arguments):
    if event in ("socket.connect", "socket.sendto") and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    elif event in ("socket.getaddrinfo", "socket.gethostbyname", "socket.gethostbyaddr"):
        host = arguments[0]
    else:
        return
    if host != "{HOST}":
        raise RuntimeError(event + " to " + repr(host) + ": this test stays on loopback")

sys.addaudithook(refuse_other_hosts)
socket.getfqdn = lambda name="": "lists.example.org"
"""

# Every setting that decides what is held keeps its default.
_CREATE_LISTS = """
import json, sys
from mailman.core.initialize import initialize
initialize()
from mailman.app.lifecycle import create_list
from mailman.config import config
from mailman.interfaces.domain import IDomainManager
from mailman.interfaces.mailinglist import DMARCMitigateAction, ReplyToMunging
from mailman.interfaces.usermanager import IUserManager
from mailman.utilities.datetime import now
from zope.component import getUtility

domains, users = getUtility(IDomainManager), getUtility(IUserManager)
for name, wanted in json.load(sys.stdin).items():
    if (domain := name.partition("@")[2]) not in domains:
        domains.add(domain)
    made = create_list(name)
    made.send_welcome_message = False
    if "language" in wanted:
        made.preferred_language = wanted["language"]
    if wanted.get("reply_goes_to_list"):
        made.reply_goes_to_list = ReplyToMunging.point_to_list
    if wanted.get("munge"):
        made.dmarc_mitigate_action = DMARCMitigateAction.munge_from
        made.dmarc_addresses = ["^.*"]  # Or it would look up each sender's policy.
    for member in wanted["members"]:
        address = users.get_address(member) or users.create_address(member)
        address.verified_on = now()
        preferences = made.subscribe(address).preferences
        preferences.receive_list_copy = wanted.get("receive_list_copy", True)
        preferences.preferred_language = wanted.get("language", "en")
config.db.commit()
"""


class Mailman:
    def __init__(self, programs, folder, smtp_port):
        self.port = free_port()
        self._programs = programs
        self._folder = folder
        self._process = None
        self._environment = os.environ | {
            "MAILMAN_CONFIG_FILE": str(folder / "mailman.cfg"),
            "PYTHONPATH": str(folder),
        }
        (folder / "sitecustomize.py").write_text(_LOOPBACK_ONLY)
        self._write_config(smtp_port)

    def create_lists(self, lists):
        subprocess.run(
            [self._programs / "python", "-c", _CREATE_LISTS],
            input=json.dumps(lists).encode(),
            env=self._environment,
            cwd=self._folder,
            check=True,
            timeout=120,
        )

    def post(self, sender, list_address, raw):
        with smtplib.LMTP(HOST, self.port, "mail.example.org", timeout=60) as client:
            client.sendmail(sender, [list_address], raw)

    def not_passed_on(self):
        """Why each post so far was held, rejected or discarded, and any that crashed a runner."""
        log = (self._folder / "logs" / "mailman.log").read_text()
        verdicts = ("HOLD:", "REJECT:", "DISCARD:", "SHUNTING:")
        return [line for line in log.splitlines() if any(each in line for each in verdicts)]

    def start(self):
        self._process = subprocess.Popen(
            [self._programs / "master", "-C", self._folder / "mailman.cfg"],
            stdin=subprocess.DEVNULL,
            env=self._environment,
            cwd=self._folder,
            start_new_session=True,
        )
        wait_until(self._is_up, "Mailman to start", 180)

    def stop(self):
        if self._process:
            # Its runners are all in the group that start() made.
            with contextlib.suppress(ProcessLookupError):
                os.killpg(self._process.pid, signal.SIGKILL)
            self._process.wait()

    def _is_up(self):
        assert self._process.poll() is None, "Mailman stopped; its reason is on stderr"
        with socket.socket() as probe:
            return probe.connect_ex((HOST, self.port)) == 0

    def _write_config(self, smtp_port):
        idle = "".join(f"[runner.{name}]\nstart: no\n" for name in _IDLE_RUNNERS)
        busy = "".join(f"[runner.{name}]\nsleep_time: 0.05s\n" for name in _BUSY_RUNNERS)
        (self._folder / "mailman.cfg").write_text(f"""\
[mailman]
site_owner: postmaster@example.org
layout: here
[paths.here]
var_dir: {self._folder}
[mta]
incoming: mailman.mta.null.NullMTA
lmtp_host: {HOST}
lmtp_port: {self.port}
smtp_host: {HOST}
smtp_port: {smtp_port}
[dmarc]
org_domain_data_url: file:///dev/null
{idle}{busy}""")


@contextlib.contextmanager
def mailman(smtp_port, lists):
    """`lists` maps each posting address to {"members": [address, ...]}.

    It may also give "munge", "reply_goes_to_list", "receive_list_copy" and "language".
    """
    if not (os.environ.get("MAILMAN") or os.environ.get("CI", "").lower() == "true"):
        pytest.skip("real Mailman is slow to install and start; ask for it: make test MAILMAN=1")
    programs = Path(os.environ.get("MAILMAN_VENV") or _DEFAULT_VENV).absolute() / "bin"
    if not (programs / "master").exists():
        pytest.fail(f"Mailman is not in {programs}; `make test MAILMAN=1` installs it")
    with scratch_folder("mailman-") as folder:
        server = Mailman(programs, folder, smtp_port)
        try:
            server.create_lists(lists)
            server.start()
            yield server
        finally:
            server.stop()
