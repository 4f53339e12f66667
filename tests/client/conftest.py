import pytest

from tests.support.clients.front_ends import FullScreen, Plain


@pytest.fixture(params=[FullScreen, Plain])
def front_end(request):
    return request.param.open
