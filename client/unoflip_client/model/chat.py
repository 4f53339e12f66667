"""Chat for those who type slowly."""

READY_LINES = ("Nice one!", "Your turn.", "Oh no!", "One moment, please.", "Thanks!", "Good game!")
