from unoflip_host.model.countdown import Countdown


def state(countdown):
    return countdown.elapsed, countdown.seconds_left, countdown.is_over, countdown.has_just_ended


def test_it_ends_on_its_last_tick_and_then_stays_over():
    countdown = Countdown(2)
    states = [state(countdown)]
    for _ in range(3):
        countdown.tick()
        states.append(state(countdown))
    assert states == [
        (0, 2, False, False),
        (1, 1, False, False),
        (2, 0, True, True),
        (3, 0, True, False),
    ]


def test_one_of_no_seconds_is_over_without_ever_ending():
    countdown = Countdown(0)
    assert state(countdown) == (0, 0, True, False)
    countdown.tick()
    assert state(countdown) == (1, 0, True, False)


def test_a_restart_gives_the_whole_time_again():
    countdown = Countdown(1)
    countdown.tick()
    countdown.restart()
    assert state(countdown) == state(Countdown(1))


def test_a_wait_that_is_broken_begins_again():
    countdown = Countdown(3)
    for still_waiting in (True, True, False, True, True):
        countdown.tick_or_restart(still_waiting)
        assert not countdown.is_over
    countdown.tick_or_restart(True)
    assert countdown.has_just_ended
