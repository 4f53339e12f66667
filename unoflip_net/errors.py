class UnoflipError(Exception):
    """An expected failure. Its text is one sentence that says what to do next."""
