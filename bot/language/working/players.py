"""Builds what grammar/working_players.lark adds: fees, Posts, leaving, winning and the clock."""

from typing import cast

from bot.game.working import tree
from bot.game.working.tree import SUBJECT, Amount, Condition, Party, Predicate
from bot.language.working.board import BoardBuilder
from bot.language.working.consequences import Proviso
from bot.language.working.expressions import Claim, NounText, Threshold
from bot.language.working.parsing import Parts, Unreadable
from bot.language.working.permissions import WrittenDeed, condition_in


class PlayersBuilder(BoardBuilder):
    def build_fee(self, parts: Parts) -> tree.Fee:
        if any(proviso.only for proviso in parts.every(Proviso)):
            raise Unreadable
        who, to = [*parts.of(Party), None, None][:2]
        costs = tuple(tree.Cost(lot, to) for lot in parts.every(tree.Lot))
        deed = parts.every(WrittenDeed)[0].deed
        return tree.Fee(who or tree.Group("player"), deed, costs, condition_in(parts))

    def build_winning_deed(self, parts: Parts) -> WrittenDeed:
        return WrittenDeed(tree.Deed("win"))

    def build_proposes(self, parts: Parts) -> tree.Happening:
        return tree.Happening("does", parts.first(tree.Group), deed=tree.Deed("propose"))

    def build_stands(self, parts: Parts) -> tree.Happening:
        return tree.Happening("does", parts.first(tree.Group), deed=tree.Deed("stand"))

    # Conditions and amounts

    def build_proposed(self, parts: Parts) -> Condition:
        return tree.Proposed()

    def build_not_proposed(self, parts: Parts) -> Condition:
        return tree.Negation(tree.Proposed())

    def build_in_office(self, parts: Parts) -> Condition:
        return tree.Comparison(tree.PostsHeld(SUBJECT), ">=", tree.Constant(1))

    def build_out_of_office(self, parts: Parts) -> Condition:
        return tree.Comparison(tree.PostsHeld(SUBJECT), "=", tree.Constant(0))

    def build_posts_held(self, parts: Parts) -> Amount:
        return tree.PostsHeld(parts.first(Party))

    def build_named_number(self, parts: Parts) -> Amount:
        return tree.ThatMany()

    def build_number_claim(self, parts: Parts) -> Claim:
        return Claim(parts.every(Threshold)[0].met_by(parts[0]))

    def build_dated(self, parts: Parts) -> Proviso:
        period = cast(tree.Period, parts.token("PERIOD"))
        if period == "game":
            raise Unreadable
        how: tree.Operator = "<" if parts.token("BEFORE") else ">" if parts.token("AFTER") else "="
        today = tree.Comparison(tree.PeriodNumber(period), how, tree.Constant(parts.first(int)))
        return Proviso(today, only=bool(parts.token("ONLY")))

    def build_deduction(self, parts: Parts) -> Amount:
        return tree.Deduction(parts.first(Amount))

    # Effects

    def build_vacates(self, parts: Parts) -> list[Predicate]:
        return [tree.Vacating()]

    def build_appointed(self, parts: Parts) -> list[Predicate]:
        return [tree.Appointment(parts.every(tree.Named)[0].name)]

    def build_leaves(self, parts: Parts) -> list[Predicate]:
        return [tree.Departure()]

    def build_collects(self, parts: Parts) -> list[Predicate]:
        return [tree.Collection(parts.every(tree.Named)[0], parts.first(NounText))]
