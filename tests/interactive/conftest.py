import pytest

from benchmarks.served import Served


@pytest.fixture
def serve(tmp_path):
    """Starts real servers. Afterwards, none may have printed a traceback."""
    servers = []

    def start(*words, folder=tmp_path):
        folder.mkdir(exist_ok=True)
        servers.append(Served(folder, *words))
        return servers[-1]

    yield start
    assert "Traceback" not in "".join(server.kill() for server in servers)
