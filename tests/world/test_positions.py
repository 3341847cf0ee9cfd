from tests.support.factories import make_player
from world.geo.fixes import Fix
from world.models import LastPosition
from world.tracking import positions


def test_a_fix_costs_no_query(player, django_assert_num_queries):
    with django_assert_num_queries(0):
        positions.report(player.game_id, player.pk, Fix(1, 2, 3))


def test_the_latest_fix_is_known_before_and_after_it_is_saved(clock, player):
    for fix in (Fix(1, 2, 3), Fix(4, 5, 6), Fix(4, 5, 7)):
        clock.shift(seconds=1)
        positions.report(player.game_id, player.pk, fix)
        assert positions.last_sightings([player.pk]) == {player.pk: (fix, clock.now)}
        positions.save_batch()
        assert positions.last_sightings([player.pk]) == {player.pk: (fix, clock.now)}
    assert LastPosition.objects.get().latitude == 4


def test_a_deleted_player_does_not_spoil_the_batch(game, player):
    gone = make_player(game, "Gone")
    for one in (gone, player):
        positions.report(game.pk, one.pk, Fix(1, 2, 3))
    gone.delete()
    positions.save_batch()
    assert LastPosition.objects.get().player == player


def test_a_saved_fix_from_before_the_clock_was_put_back_does_not_outrank_a_new_one(clock, game, player):
    positions.report(game.pk, player.pk, Fix(1, 2, 3))
    positions.save_batch()
    (old,) = positions.last_sightings([player.pk]).values()
    clock.shift(hours=-1)
    assert not old.is_fresh(clock.now)
    for latitude in (1.00001, 1.00002):
        clock.shift(seconds=2)
        new = positions.report(game.pk, player.pk, Fix(latitude, 2, 3))
    assert positions.last_sightings([player.pk]) == {player.pk: new}
    assert positions.tracks_in(game.pk, [player.pk])[player.pk].believed == new
    assert positions.believed_places([player.pk]) == {player.pk: (clock.now, 1.00002, 2)}
