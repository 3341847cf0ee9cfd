from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.html import format_html, format_html_join
from django.utils.translation import gettext_lazy as _

from collectibles.actions import defining
from collectibles.admin.definitions import DefinitionAdmin
from collectibles.models import EvolutionRule

LONGEST_CHAIN_SHOWN = 12


@admin.register(EvolutionRule)
class EvolutionRuleAdmin(DefinitionAdmin[EvolutionRule]):
    fields = defined_fields = ("item", "becomes", "minutes", "variance")
    list_display = ("item", "chain", "source")
    ordering = ("item__name",)
    actions = ("detach",)
    row_actions = actions

    def get_queryset(self, request: HttpRequest) -> QuerySet[EvolutionRule]:
        return super().get_queryset(request).select_related("item", "becomes")

    def get_changelist_instance(self, request: HttpRequest) -> Any:
        changelist = super().get_changelist_instance(request)
        by_item = {rule.item_id: rule for rule in self.get_queryset(request)}
        for rule in changelist.result_list:
            rule.steps = [rule]
            while len(rule.steps) < LONGEST_CHAIN_SHOWN and rule.steps[-1].becomes_id in by_item:
                rule.steps.append(by_item[rule.steps[-1].becomes_id])
        return changelist

    @admin.display(description=_("chain"))
    def chain(self, rule: Any) -> str:
        steps = ((_time_range(step), step.becomes) for step in rule.steps)
        return format_html(
            "{}{}", rule.item, format_html_join("", ' <span class="quiet">→ {} →</span> {}', steps)
        )

    def write(self, request: HttpRequest, form: Any, change: bool) -> EvolutionRule:
        if form.instance.source:
            return form.instance
        return defining.save_rule(rule=form.instance, **form.values(*self.defined_fields))


def _time_range(rule: EvolutionRule) -> str:
    text = _("%(least)g to %(most)g min") if rule.variance else _("%(least)g min")
    return text % {"least": rule.minutes, "most": rule.minutes + rule.variance}
