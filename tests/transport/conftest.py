import asyncio
import inspect
import logging

import pytest

from tests.servers.dovecot import dovecot


@pytest.hookimpl(tryfirst=True)
def pytest_pyfunc_call(pyfuncitem):
    """Run `async def` tests, and fail one that hangs or leaves an error in a background task."""
    test = pyfuncitem.obj
    if not inspect.iscoroutinefunction(test):
        return None
    arguments = {name: pyfuncitem.funcargs[name] for name in inspect.signature(test).parameters}
    stray_errors = []

    async def run():
        asyncio.get_running_loop().set_exception_handler(lambda _, why: stray_errors.append(why))
        await asyncio.wait_for(test(**arguments), 60)

    asyncio.run(run())
    assert not stray_errors
    return True


@pytest.fixture(scope="package")
def server():
    with dovecot() as running:
        yield running


@pytest.fixture
def user(server):
    return server.new_user()


@pytest.fixture
def logs(caplog):
    caplog.set_level(logging.DEBUG)
    return caplog
