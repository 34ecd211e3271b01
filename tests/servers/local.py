"""What the test servers share: ports, certificates, threads, and skipping."""

import asyncio
import contextlib
import os
import shutil
import socket
import ssl
import tempfile
import threading
import time
from pathlib import Path

import pytest
import trustme
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization

HOST = "127.0.0.1"


def free_ports(count):
    with contextlib.ExitStack() as stack:
        taken = [stack.enter_context(socket.create_server((HOST, 0))) for _ in range(count)]
        return [each.getsockname()[1] for each in taken]


def free_port():
    return free_ports(1)[0]


def missing(reason):
    if os.environ.get("CI", "").lower() == "true":
        pytest.fail(f"{reason}, and CI must run this test")
    pytest.skip(reason)


def wait_until(condition, what, seconds=60):
    end = time.monotonic() + seconds
    while not (result := condition()):
        if time.monotonic() > end:
            raise TimeoutError(f"gave up waiting for {what}")
        time.sleep(0.01)
    return result


@contextlib.contextmanager
def scratch_folder(prefix):
    """Short enough for a Unix socket, and open to a server's own user, unlike tmp_path."""
    folder = Path(tempfile.mkdtemp(prefix=prefix, dir="/tmp"))
    folder.chmod(0o755)
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


class Certificate:
    """A new authority, and its certificate for `name`."""

    def __init__(self, folder, name=HOST):
        self._authority = authority = trustme.CA()
        self.ca_file = folder / "ca.pem"
        self.key_and_chain = folder / "server.pem"
        authority.cert_pem.write_to_path(self.ca_file)
        authority.issue_cert(name).private_key_and_cert_chain_pem.write_to_path(self.key_and_chain)

    def drop_key_usage(self):
        """Issue the authority's certificate again, as a plain `openssl req -x509` makes one."""
        old = x509.load_pem_x509_certificate(self._authority.cert_pem.bytes())
        key = serialization.load_pem_private_key(self._authority.private_key_pem.bytes(), None)
        kept = [each for each in old.extensions if not isinstance(each.value, x509.KeyUsage)]
        dates = old.not_valid_before_utc, old.not_valid_after_utc
        draft = x509.CertificateBuilder(old.issuer, old.subject, old.public_key(), 1, *dates, kept)
        new = draft.sign(key, hashes.SHA256())
        self.ca_file.write_bytes(new.public_bytes(serialization.Encoding.PEM))

    def server_context(self):
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(self.key_and_chain)
        return context


@contextlib.contextmanager
def in_thread(manager):
    """Enter an async context manager on a loop of its own; yield (its value, run(coroutine))."""
    loop = asyncio.new_event_loop()
    thread = threading.Thread(target=loop.run_forever, daemon=True)
    thread.start()

    def run(coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, loop).result(30)

    async def cancel_the_rest():
        rest = asyncio.all_tasks() - {asyncio.current_task()}
        for task in rest:
            task.cancel()
        await asyncio.gather(*rest, return_exceptions=True)

    try:
        value = run(manager.__aenter__())
        try:
            yield value, run
        finally:
            run(manager.__aexit__(None, None, None))
    finally:
        run(cancel_the_rest())
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
        loop.close()
