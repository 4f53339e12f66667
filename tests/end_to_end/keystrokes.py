"""Playing on real terminals, by pressing what their screens offer."""

import re
import time

from tests.support.processes import wait_until
from unoflip_client.screens.toolkit.guards.repeats import STREAM_SECONDS

FINGER_SECONDS = 2 * STREAM_SECONDS  # quicker presses would be taken for a key that is held down


def finish_match(host, screens):
    """Play until the host reports the match's end, and return that event."""

    def press_what_is_offered():
        for screen in screens:
            if "u UNO" in screen.text:
                screen.press("u")
            elif re.search("Enter (play|draw|pass|confirm)", screen.text):
                screen.press("\r")
        time.sleep(FINGER_SECONDS)
        return host.events("match_over")

    return wait_until(press_what_is_offered)[0]
