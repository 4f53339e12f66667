"""The one kind of failure that is shown to people instead of a traceback."""


class UnoflipError(Exception):
    """An expected failure.

    `problem` says what went wrong and `advice` what to do about it, both in whole sentences.
    `command` is a command line for the person to run. The error's text is all three together.
    """

    def __init__(self, problem: str, *, advice: str = "", command: str = "") -> None:
        super().__init__(problem)
        self.problem = problem
        self.advice = advice
        self.command = command

    def __str__(self) -> str:
        return " ".join(self.lines())

    def lines(self) -> list[str]:
        """The text with the command on a line of its own, where it is easy to copy."""
        sentences = [self.problem]
        if self.advice:
            sentences.append(self.advice)
        if not self.command:
            return [" ".join(sentences)]
        return [" ".join([*sentences, "Run:"]), self.command]
