from datetime import timedelta

from hypothesis import given, settings
from hypothesis import strategies as st

from bot.service.unit_of_work import Arrival, Handled
from tests.bots import START, day


def test_the_same_bytes_are_stored_once_unless_now_vouched_for(bot):
    with bot.engine() as engine:
        assert engine.receive([Arrival(b"a", START), Arrival(b"a", day(1))]) == 1
        assert engine.receive([Arrival(b"a", day(2)), Arrival(b"a", day(2), trusted=True)]) == 1


def test_mail_waits_in_order_of_arrival_then_of_storing(bot):
    arrivals = [Arrival(b"%d\0\xff" % number, day(number * 7 % 3)) for number in range(60)]
    with bot.engine() as engine:
        engine.receive(arrivals)
        with engine.reading() as work:
            waiting = [arrival for _, arrival in work.inbox.waiting(day(1))]
    in_time = [arrival for arrival in arrivals if arrival.arrived_at <= day(1)]
    assert waiting == sorted(in_time, key=lambda arrival: arrival.arrived_at)


def test_mail_stored_since_a_letter_is_given_once_in_order_of_storing(bot):
    arrivals = [Arrival(b"%d" % number, day(number * 7 % 3)) for number in range(60)]
    with bot.engine() as engine:
        engine.receive(arrivals)
        with engine.reading() as work:
            stored = list(work.inbox.waiting_after(0))
            assert [raw for _, raw in stored] == [arrival.raw for arrival in arrivals]
            assert list(work.inbox.waiting_after(stored[9][0])) == stored[10:]


def test_what_is_known_of_a_letter_is_the_same_before_and_after_the_commit(bot):
    odd = "\0\ud800" + "long " * 2000
    held, copy = Arrival(b"held", START), Arrival(b"copy", START)

    def known(work):
        keys = work.inbox.already_handled(odd), work.inbox.already_handled("copy")
        return (
            keys,
            work.inbox.stored("M1"),
            work.inbox.stored("M2"),
            work.inbox.letters_from(odd, START),
        )

    with bot.engine() as engine:
        engine.receive([held, copy])
        with engine.unit_of_work() as work:
            (first, _), (second, _) = work.inbox.waiting(START)
            work.inbox.mark(first, Handled("held", odd, odd, "M1", odd))
            work.inbox.mark(second, Handled("discarded", "a copy", "copy", "M2"))
            assert known(work) == ((True, False), held, None, 1)
        with engine.reading() as work:
            assert known(work) == ((True, False), held, None, 1)


def test_counting_a_senders_letters_agrees_with_a_plain_count(bot):
    minutes = [0, 1, 1, 2, 5, 5, 5, 9]
    with bot.engine() as engine:
        times = [START + timedelta(minutes=minute) for minute in minutes]
        engine.receive([Arrival(b"%d" % number, at) for number, at in enumerate(times)])
        with engine.unit_of_work() as work:
            for number, _ in work.inbox.waiting(day(1)):
                work.inbox.mark(number, Handled("accepted", "", sender="moth"))

        @settings(max_examples=25)
        @given(st.lists(st.integers(-1, 10), max_size=6))
        def agrees(cutoffs):
            with engine.reading() as work:
                for cutoff in cutoffs:
                    counted = work.inbox.letters_from("moth", START + timedelta(minutes=cutoff))
                    assert counted == sum(minute >= cutoff for minute in minutes)

        agrees()
