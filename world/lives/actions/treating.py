"""Treating a wound. Either phone may be the first to report it: the medic's, or the patient's."""

from datetime import datetime, timedelta

from django.db.models import Max, QuerySet
from django.utils.translation import gettext as _
from typing_extensions import TypedDict

from world.access import tokens
from world.actions import inventory
from world.actions.playing import attempt_by, is_barred
from world.engine.lock import Lock
from world.engine.refusals import Code, Refusal
from world.lives import rules
from world.lives.actions import dying, returning, wounding
from world.lives.models import Life, PastDeath, Wound
from world.lives.signals import player_treated
from world.models import Game, Player
from world.models.events import Recipients
from world.models.standstills import CLOCK_SLACK
from world.rules import spans
from world.sessions.guessing import GuessLimit

TREAT = "treat"
WOUND_UNREPORTED, NOT_A_MEDIC, NO_MEDKIT = "WOUND_UNREPORTED", "NOT_A_MEDIC", "NO_MEDKIT"
# A treatment itself kills nobody.
MOST_RESTORED_DOSE = 99
WOUND_GUESSES = GuessLimit("wound code", misses=10, window=timedelta(minutes=1))


class Treatment(TypedDict):
    medic: str
    patient: str


def needs_medkit(game: Game) -> bool:
    return game.items.filter(treats_wounds=True).exists()


def treat(*, player: Player, code: str, age: timedelta | None = None) -> Treatment:
    """`age` is that of the treatment's end."""
    with attempt_by(player, TREAT, age=age) as (lock, medic, _attempt):
        wound = _wound_with(lock, medic, tokens.tidy_code(code))
        if wound.awaited_medic_id == medic.pk:
            wound.awaited_medic = None
            wound.save()
        else:
            _treat(lock, medic, wound)
        return Treatment(medic=medic.name, patient=wound.player.name)


def show_receipt(*, player: Player, code: str, receipt: str, age: timedelta | None = None) -> Treatment:
    """What they did next need not wait for the medic's phone, since the receipt says who treated them."""
    with attempt_by(player, TREAT, despite=[dying.DEAD, Code.NOT_BRIEFED], age=age) as (
        lock,
        player,
        _attempt,
    ):
        WOUND_GUESSES.check(player.pk)
        code, receipt = tokens.tidy_code(code), tokens.tidy_code(receipt)
        wound = Wound.objects.filter(player=player, code=code).last()
        signers = (
            one
            for one in _side_of(lock, player)
            if rules.receipt_for(code, wounding.medic_key_of(one)) == receipt
        )
        if wound is None or (medic := next(signers, None)) is None:
            WOUND_GUESSES.count_miss(player.pk)
            raise Refusal(Code.WRONG_CODE, _("No teammate gave that receipt for this wound."))
        if wound.end not in (Wound.End.TREATED, Wound.End.REVIVED):
            if is_barred(lock, medic):
                raise Refusal(Code.NOT_AVAILABLE, _("Your medic was out of play then."))
            _treat(lock, medic, wound)
            Wound.objects.filter(pk=wound.pk).update(awaited_medic=medic)
        return Treatment(medic=medic.name, patient=player.name)


def _side_of(lock: Lock, player: Player) -> QuerySet[Player]:
    """Players with no team treat each other."""
    return lock.game.players.filter(team=player.team).exclude(pk=player.pk)


def _wound_with(lock: Lock, medic: Player, code: str) -> Wound:
    WOUND_GUESSES.check(medic.pk)
    if wound := Wound.objects.filter(player__game=lock.game, code=code).select_related("player").last():
        return wound
    if lock.happened_at and _is_coming_code(lock, medic, code):
        raise Refusal(WOUND_UNREPORTED, _("Their phone has not reported the wound yet."), waits=True)
    WOUND_GUESSES.count_miss(medic.pk)
    raise Refusal(Code.WRONG_CODE, _("No wounded player has that code."))


def _is_coming_code(lock: Lock, medic: Player, code: str) -> bool:
    latest = dict(Life.objects.filter(game=lock.game, wounds__gt=0).values_list("player_id", "wounds"))
    return any(
        wounding.wound_code_of(lock.game, salt, number) == code
        for pk, salt in _side_of(lock, medic).values_list("pk", "token_salt")
        for number in wounding.coming_numbers(latest.get(pk, 0))
    )


def _treat(lock: Lock, medic: Player, wound: Wound) -> None:
    patient, moment = wound.player, lock.happened_at or lock.now
    if patient == medic or patient.team_id != medic.team_id:
        raise Refusal(Code.NOT_AVAILABLE, _("You can treat only a teammate."))
    if lock.game.medics_only and not medic.medic:
        raise Refusal(NOT_A_MEDIC, _("Only a medic can treat."))
    # They may bleed out here.
    life = dying.life_of(lock, patient)
    wound.refresh_from_db(fields=["end", "until"])
    _require_treatable(lock, wound, moment)
    _use_medkit(lock, medic)
    moment, is_present = max(moment, wound.since), wound.until in (None, life.died_at)
    if wound.until:
        _undo_death(lock, life, wound.until)
    else:
        dying.end_wound(life, Wound.End.TREATED, moment)
    Wound.objects.filter(pk=wound.pk).update(end=Wound.End.TREATED, until=moment)
    life.treatments = _treatments_in_life(patient, lock.now)
    returning.save(life)
    told = Recipients.with_team(patient)
    lock.emit("life.treated", life, player=patient, recipients=told, medic=medic.name, code=wound.code)
    if is_present:
        player_treated.send(lock, patient)
    elif not life.alive:
        # They have died again since, and have a life more than it seemed.
        returning.plan_again(lock, life)


def _require_treatable(lock: Lock, wound: Wound, moment: datetime) -> None:
    if moment < wound.since - CLOCK_SLACK:
        raise Refusal(Code.NOT_AVAILABLE, _("They were not wounded yet at the time that your phone gives."))
    if wound.end in (Wound.End.TREATED, Wound.End.REVIVED):
        raise Refusal(Code.NOT_AVAILABLE, _("That wound has already been treated."))
    if wound.end == Wound.End.DIED or (wound.until and moment >= wound.until):
        raise Refusal(Code.NOT_AVAILABLE, _("It is too late: they have died."))
    limit = lock.game.treatments_per_life
    if limit is not None and _treatments_in_life(wound.player, wound.since) >= limit:
        raise Refusal(Code.NOT_AVAILABLE, _("They have no treatment left in this life."))


def _treatments_in_life(player: Player, until: datetime) -> int:
    began = PastDeath.objects.filter(player=player, until__lte=until).aggregate(at=Max("until"))["at"]
    treated = Wound.objects.filter(player=player, end=Wound.End.TREATED, since__lte=until)
    return (treated.filter(since__gte=began) if began else treated).count()


def _use_medkit(lock: Lock, medic: Player) -> None:
    medkits = medic.bag.filter(item__treats_wounds=True).exclude(slot=None).select_related("item")
    if entry := medkits.order_by("item__value", "slot").first():
        inventory.remove_from_bag(lock, medic, entry, "bag.treated_with")
    elif needs_medkit(lock.game):
        raise Refusal(NO_MEDKIT, _("A treatment needs a medkit in the medic's bag."))


def _undo_death(lock: Lock, life: Life, died_at: datetime) -> None:
    """A looter keeps what they took. Its code is then spent, as it is if later deaths have had theirs."""
    if life.died_at == died_at:
        life.skipped_codes += bool(life.loot)
        returning.forget_signs(life.player)
        returning.clear_death(life)
    else:
        past = PastDeath.objects.filter(player=life.player, since=died_at).earliest("pk")
        is_latest = past.loot_code == dying.loot_code_of(lock.game, life.player.token_salt, life.loot_number)
        life.skipped_codes += bool(past.loot) or not is_latest
        past.delete()
        if not dying.has_returned_since(lock, life.player, past.until):
            _undo_return(life, past)
    life.deaths -= 1
    lock.emit("life.death_undone", life, player=life.player)


def _undo_return(life: Life, past: PastDeath) -> None:
    life.dose, life.dosed_until = min(life.dose + past.dose, MOST_RESTORED_DOSE), past.dosed_until
    for span in past.dosed_spans:
        life.dosed_spans = spans.joined(life.dosed_spans, *span)
    life.last_base_key, life.last_base_uses = past.last_base_key, past.last_base_uses
