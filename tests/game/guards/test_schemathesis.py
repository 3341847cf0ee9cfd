"""Generated requests to every operation, through Django's test client: nothing leaves the process."""

import json
import os
from urllib.parse import quote, urlencode

import hypothesis
import pytest
import schemathesis
from django.db import transaction
from hypothesis import strategies
from pydantic.alias_generators import to_snake

from game.api import api
from tests.support.factories import HERE

pytestmark = pytest.mark.slow

EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", "3"))
SEED = int(os.environ.get("FUZZ_SEED", "1"))
DOCUMENT = json.loads(json.dumps(api.get_openapi_schema()))
SCHEMA = schemathesis.openapi.from_dict(DOCUMENT)
OPERATIONS = [(method.upper(), path) for path, methods in DOCUMENT["paths"].items() for method in methods]


def with_real_ids(value, real):
    """A made-up id is refused at the door, and would test nothing behind it."""
    if isinstance(value, dict):
        return {key: real.get(to_snake(key), with_real_ids(inner, real)) for key, inner in value.items()}
    return [with_real_ids(inner, real) for inner in value] if isinstance(value, list) else value


def test_no_request_gets_a_server_error(furnished, gm_api, player_api, settings, subtests):
    settings.PUSH_SERVICES = []
    real = json.loads(json.dumps(furnished, default=str)) | HERE._asdict()
    for method, path in OPERATIONS:
        with subtests.test(f"{method} {path}"):
            fuzz((gm_api if path.startswith("/api/admin/") else player_api).client, method, path, real)


def fuzz(client, method, path, real):
    operation = SCHEMA[path][method]
    cases = strategies.one_of(operation.as_strategy(mode) for mode in schemathesis.GenerationMode)

    @hypothesis.seed(SEED)
    @hypothesis.settings(
        max_examples=EXAMPLES,
        deadline=None,
        database=None,
        phases=[hypothesis.Phase.generate],
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    @hypothesis.given(cases)
    def run(case):
        made_up = [case.path_parameters or {}, case.body]
        for parameters, body in (made_up, with_real_ids(made_up, real)):
            address = path.format(**{key: quote(str(value), safe="") for key, value in parameters.items()})
            address += "?" + urlencode(case.query or {}, doseq=True)
            content = body if isinstance(body, bytes) else json.dumps(body, default=lambda absent: None)
            with transaction.atomic():
                response = client.generic(method, address, content, "application/json")
                transaction.set_rollback(True)
            assert response.status_code < 500, (address, content)
            assert str(response.status_code) in DOCUMENT["paths"][path][method.lower()]["responses"], address
            assert response.status_code < 400 or response.json()["error"]["code"]

    run()


@pytest.mark.parametrize("number", [-1, 2**31, 2**63, -(2**63) - 1, 10**400], ids=lambda n: str(n)[:20])
def test_numbers_in_a_path_that_no_column_holds(furnished, player_api, number):
    assert player_api.post("rooms/1/enter").status_code == 200
    for route in (
        "rooms/{}/enter",
        "rooms/{}/collectibles/1/take",
        "rooms/1/collectibles/{}/take",
        "inventory/{}/discard",
    ):
        assert player_api.post(route.format(number)).status_code in (404, 409, 422), route


@pytest.mark.parametrize("text", ["\ud800", "a\x00", "\u0130" * 300], ids=["surrogate", "NUL", "long"])
def test_awkward_text_in_every_field_of_every_body(furnished, gm_api, player_api, text):
    """Schemathesis keeps to text that UTF-8 can hold."""
    for method, path in OPERATIONS:
        body = DOCUMENT["paths"][path][method.lower()].get("requestBody")
        name = body and json.dumps(body).partition("#/components/schemas/")[2].partition('"')[0]
        if not name:
            continue
        client = (gm_api if path.startswith("/api/admin/") else player_api).client
        fields = DOCUMENT["components"]["schemas"][name]
        needed = with_real_ids(dict.fromkeys(fields.get("required", ()), "a"), furnished | HERE._asdict())
        for field in (*fields["properties"], text):
            content = json.dumps(needed | {field: text}, default=str)
            response = client.generic(method, path.format(**furnished), content, "application/json")
            assert response.status_code < 500, (path, content)
