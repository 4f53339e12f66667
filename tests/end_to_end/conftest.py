import os
import subprocess

import pytest

from tests.support.lan import Lan


@pytest.fixture
def on(programs):
    """Starts a command on a laptop of a private network, which is its `lan`."""

    def start(laptop, *args, **options):
        return programs.start(*args, prefix=lan.prefix(laptop), home=f"laptop{laptop}", **options)

    lan = start.lan = Lan()
    try:
        try:
            lan.build(4)
        except (OSError, subprocess.CalledProcessError) as error:
            if os.environ.get("UNOFLIP_REQUIRE_NAMESPACES"):
                raise
            pytest.skip(f"can't make network namespaces: {error}")
        yield start
    finally:
        programs.end_all()
        lan.remove()
