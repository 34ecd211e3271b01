from tests.operating.fixtures import *  # noqa: F403
