from tests.support.api import ok
from tests.support.clock import after, iso

STATES = ["scheduled", "hidden", "extracting", "respawning", "extracted", "expired"]


def artifact_in(state, gm_api, player_api, clock):
    """An artifact brought to the state by play. It is returned as last seen on the field."""
    artifact = gm_api.spawn(
        respawnEnabled=state != "extracted",
        startsAt=iso(after(hours=1)) if state == "scheduled" else None,
        expiresAt=iso(after(hours=5)),
    )
    if state == "extracting":
        ok(player_api.start(artifact))
    elif state in ("respawning", "extracted"):
        player_api.pick_up(artifact, clock)
    elif state == "expired":
        clock.tick(hours=5)
    assert gm_api.state(artifact) == state
    return artifact
