"""Each function puts one defect into the server's process."""

from collections.abc import Callable
from typing import Any

from django.db.backends.signals import connection_created

from alerts import actions as alerts
from alerts import snapshot as calls
from alerts.models import Alert
from artifacts import markers, rules
from artifacts.models import Artifact
from control_points.actions import capturing
from game import restored
from game.backups import recent
from game.live.sockets import LiveSocket
from spawns.actions import lifecycle
from traders.actions import stock
from world.actions import inventory
from world.api import repeats
from world.changes.actions import undoing
from world.engine import lock as locks
from world.engine.idempotency import Stub
from world.engine.lock import Lock
from world.engine.refusals import Refusal
from world.lives.actions import returning, treating
from world.lives.models import Life
from world.models import BagEntry, Game, Player, TeamXp
from world.rules import spans
from world.scores.models import PointsLine


def _wrap(owner: Any, name: str, instead: Callable[..., Any]) -> None:
    """`instead` gets the original first, and then its arguments."""
    original = getattr(owner, name)
    setattr(owner, name, lambda *args, **named: instead(original, *args, **named))


def _skip(owner: Any, name: str) -> None:
    _wrap(owner, name, lambda *args, **named: None)


def _at_event(kind: str, harm: Callable[[Lock, Any], object]) -> None:
    def emit(original: Any, lock: Lock, emitted: str, subject: Any = None, /, **data: Any) -> None:
        original(lock, emitted, subject, **data)
        if emitted == kind:
            harm(lock, subject)

    _wrap(Lock, "emit", emit)


def _set_pragma(pragma: str) -> None:
    def set_on(connection: Any, **signal: Any) -> None:
        connection.cursor().execute(f"PRAGMA {pragma}")

    connection_created.connect(set_on, weak=False)


def no_lock() -> None:
    lock_row = locks._lock_row

    def number_and_write(write_events: Any, lock: Lock) -> None:
        # Events keep their order: clashing numbers would roll the extra winners back.
        lock.game.last_event_number = lock_row(lock.game.pk).last_event_number
        write_events(lock)

    _wrap(locks, "_lock_row", lambda original, game_id: Game.objects.get(pk=game_id))
    _wrap(locks, "_write_events", number_and_write)


def answers_are_not_kept() -> None:
    _skip(Stub, "keep")


def commits_are_not_synced() -> None:
    _set_pragma("synchronous=NORMAL")


def a_pickup_skips_a_number() -> None:
    def skip_number(lock: Lock, artifact: Artifact) -> None:
        lock.game.last_event_number += 1

    _at_event("artifact.picked_up", skip_number)


def what_leaves_a_bag_stays() -> None:
    _skip(BagEntry, "delete")


def balances_are_not_saved() -> None:
    def save(original: Any, player: Player, **options: Any) -> None:
        if options.get("update_fields") != ["money"]:
            original(player, **options)

    _wrap(Player, "save", save)


def shelves_never_empty() -> None:
    _skip(stock, "take")


def slots_lie_beyond_the_bag() -> None:
    _wrap(inventory, "free_slot", lambda original, lock, player: 1000 + player.bag.count())


def deaths_are_not_counted() -> None:
    def forget(lock: Lock, pk: Any) -> None:
        Life.objects.filter(pk=pk).update(deaths=0)

    _at_event("life.died", lambda lock, life: lock.before_commit(forget, life.pk))


def judged_time_is_forgotten() -> None:
    _wrap(spans, "joined", lambda original, known, since, until: known)


def signs_start_no_wait() -> None:
    _skip(returning, "arrive_by_sign")


def captures_happen_twice() -> None:
    _wrap(capturing, "hand_over", lambda hand_over, *args: [hand_over(*args), hand_over(*args)])


def points_get_no_line() -> None:
    _skip(PointsLine, "save")


def a_second_medic_treats_too() -> None:
    def treat(original: Any, lock: Lock, medic: Player, wound: Any) -> None:
        try:
            original(lock, medic, wound)
        except Refusal:
            treating._use_medkit(lock, medic)

    _wrap(treating, "_treat", treat)


def a_point_misses_its_npcs_death() -> None:
    _skip(lifecycle, "wait")


def pools_draw_too_many() -> None:
    _wrap(
        rules, "draw_from_pool", lambda draw, members, cap, *rest, **named: draw(members, 99, *rest, **named)
    )


def respawns_get_no_deadline() -> None:
    # The database would refuse such a row.
    _set_pragma("ignore_check_constraints=ON")
    _skip(Artifact, "set_deadlines")


def a_fired_timer_may_stay_set() -> None:
    def put_back(lock: Lock, artifact: Artifact) -> None:
        if lock.rng.random() < 0.5:
            lock.before_commit(lambda lock, unfired: unfired.save(), Artifact.objects.get(pk=artifact.pk))

    _at_event("artifact.respawned", put_back)


def quests_never_fill() -> None:
    _at_event("quest.place_taken", lambda lock, quest: setattr(quest, "places_taken", 0))


def teams_lose_their_points() -> None:
    _at_event("progress.completed", lambda lock, quest: TeamXp.objects.all().delete())


def markers_never_disappear() -> None:
    def take_frame(original: Any, socket: Any) -> Any:
        socket.queued[:] = [one for one in socket.queued if '"marker.disappear"' not in one]
        return original(socket)

    _wrap(LiveSocket, "_take_frame", take_frame)


def markers_ignore_teams() -> None:
    _wrap(markers, "Thing", lambda thing, *fields, teams, **named: thing(*fields, **named))


def an_undo_brings_nothing_back() -> None:
    _skip(undoing, "_take_back")


def refusals_give_no_reason() -> None:
    _wrap(Refusal, "__init__", lambda make, refusal, code, message, **named: make(refusal, code, "", **named))


def confirmed_tags_are_rolled_back() -> None:
    def finish(original: Any, post: Any, response: Any) -> Any:
        if post._request.path.endswith("tags/claim"):
            raise repeats._NotKept(response)
        return original(post, response)

    _wrap(repeats._KeyedPost, "finish", finish)


def open_calls_are_shown_as_taken() -> None:
    _wrap(calls, "show_call", lambda show, call: show(call) | {"state": call.state.replace("open", "taken")})


def late_calls_are_dropped() -> None:
    def call(original: Any, *, age: Any, **named: Any) -> Alert:
        return Alert() if age and age.total_seconds() > 1 else original(age=age, **named)

    _wrap(alerts, "call_for_help", call)


def recent_play_is_not_backed_up() -> None:
    _skip(recent, "back_up_if_due")


def a_restore_is_kept_quiet() -> None:
    _skip(restored, "note")
