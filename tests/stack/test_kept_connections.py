import http.client

from game.guards import sizes
from tests.support.services import HOST, PATIENCE_SECONDS


def test_each_request_of_a_connection_has_the_limit_of_its_own_path(server):
    connection = http.client.HTTPConnection(HOST, server.start().port, timeout=PATIENCE_SECONDS)
    connection.request("POST", "/api/admin/areas", b" " * (sizes.SMALL_BYTES + 1))
    first = connection.getresponse()
    first.read()
    assert (first.status, first.will_close) == (401, False)
    # No body follows, so only the early check can answer.
    connection.request("POST", "/api/location", headers={"Content-Length": str(sizes.SMALL_BYTES + 1)})
    assert connection.getresponse().status == 413
    connection.close()
