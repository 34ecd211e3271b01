from tests.soak.soak import soak


def test_a_short_soak_ends_like_a_run_with_no_faults():
    assert soak(seed=1, faults=12, nweeks=1, processes=1, on_postgres=False)
