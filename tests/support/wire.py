"""The protocol page's examples, and frames made without the project's encoder."""

import json
import re
import socket
import ssl
from pathlib import Path

import msgpack

README = (Path(__file__).parents[2] / "protocol" / "README.md").read_text(encoding="utf-8")
EXAMPLES = [
    (sender, json.loads(text))
    for sender, text in re.findall(r"```json (client|host)\n(.*?)```", README, re.DOTALL)
]


def raw_frame(body):
    return len(body).to_bytes(4, "big") + body


def frame(fields):
    return raw_frame(msgpack.packb(fields))


def is_part_of(example, whole):
    if isinstance(example, dict):
        return all(key in whole and is_part_of(value, whole[key]) for key, value in example.items())
    if isinstance(example, list):
        return len(example) == len(whole) and all(map(is_part_of, example, whole))
    return example == whole


class BareClient:
    """Blocking TLS and msgpack, and nothing else."""

    def __init__(self, host, receive_buffer=None):
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
        self.tls = context.wrap_socket(socket.socket())
        self.tls.settimeout(60)
        if receive_buffer:
            self.tls.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, receive_buffer)
        try:
            self.tls.connect(("127.0.0.1", host.event("listening")["port"]))
        except OSError:
            self.tls.close()
            raise
        self._frames = self.tls.makefile("rb")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._frames.close()
        self.tls.close()

    def send(self, kind, **fields):
        self.tls.sendall(frame({"type": kind} | fields))

    def __iter__(self):
        while header := self._frames.read(4):
            yield msgpack.unpackb(self._frames.read(int.from_bytes(header, "big")))

    def expect(self, kind):
        return next(message for message in self if message["type"] == kind)
