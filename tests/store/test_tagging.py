from typing import get_args

from pydantic import TypeAdapter

from bot.game.actions import Change, Draft
from bot.game.effects import SetSetting
from bot.game.rulebook.changes import Append, Repeal, Replace
from bot.store.tagging import tagged_adapter


def test_every_change_has_a_kind_of_its_own():
    assert len({change.kind for change in get_args(Change)}) == len(get_args(Change))


def test_a_tagged_union_is_stored_exactly_as_a_plain_one():
    changes = (Append("1", "x"), Replace("1", "x"), Repeal("1"), SetSetting("support", "on"))
    draft, tagged = Draft(None, "text", changes), tagged_adapter(Draft)
    assert "tagged-union" in str(tagged.core_schema)
    assert tagged.dump_json(draft) == TypeAdapter(Draft).dump_json(draft)
    assert tagged.validate_json(tagged.dump_json(draft)) == draft
