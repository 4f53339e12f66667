"""A real `unoflip` process on a pseudo-terminal, read through pyte. Not for Windows."""

import os
import select
import signal
import subprocess

import pyte


class RealTerminal:
    def __init__(self, command, **environment):
        import termios

        self._ours, theirs = os.openpty()
        termios.tcsetwinsize(theirs, (24, 80))
        self.written = b""
        self._screen = pyte.Screen(80, 24)
        self._stream = pyte.ByteStream(self._screen)
        environment = dict(os.environ, TERM="xterm-256color", PYTHONUTF8="1") | environment
        self._process = subprocess.Popen(
            command, stdin=theirs, stdout=theirs, stderr=theirs, env=environment
        )
        os.close(theirs)

    @property
    def text(self):
        while select.select([self._ours], [], [], 0)[0]:
            try:
                output = os.read(self._ours, 65536)
            except OSError:  # it has ended
                break
            self.written += output
            self._stream.feed(output)
        return "\n".join(self._screen.display)

    def press(self, keys):
        os.write(self._ours, keys.encode())

    def resize(self, columns, rows):
        import termios

        self._screen.resize(rows, columns)
        termios.tcsetwinsize(self._ours, (rows, columns))
        self._process.send_signal(signal.SIGWINCH)

    def close(self):
        self._process.kill()
        self._process.wait()
        os.close(self._ours)
