"""Posts and their holders."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from bot.game.actions import Resign
from bot.game.actions.ballots import TakePost
from bot.game.decision import Decision
from bot.game.effects import AbolishPost, CreatePost, Effect, PostEffect, SetTerm
from bot.game.names import is_slip, same_name
from bot.game.nomic.state import Nomic, Post
from bot.game.notes import Note, Refusal, note
from bot.game.shared.players.people import find_player
from bot.game.state import Event, Game, without


@dataclass(frozen=True)
class PostRecorded(Event, stored_as="PostRecorded"):
    public = True
    post: Post

    def apply(self, state: Nomic) -> Game:
        return replace(state, posts=state.posts | {self.post.name: self.post})

    def undo(self, before: Nomic, current: Nomic) -> Iterable[Event]:
        name = self.post.name
        earlier = before.posts.get(name)
        if earlier is None or earlier.holder not in (None, *current.people):
            raise Refusal("game.cannot_void")
        if current.era != before.era:
            raise Refusal("game.too_late_to_void")
        return [PostRecorded(earlier)] if current.posts.get(name) == self.post else []


@dataclass(frozen=True)
class PostAbolished(Event, stored_as="PostAbolished"):
    public = True
    name: str

    def apply(self, state: Nomic) -> Game:
        posts, elections = without(state.posts, self.name), without(state.elections, self.name)
        return replace(state, posts=posts, elections=elections)


def find_post(state: Nomic, written: str) -> Post:
    slips = [name for name in state.posts if is_slip(written, name)]
    name = same_name(written, state.posts) or (slips[0] if len(slips) == 1 else None)
    if name is None:
        raise Refusal("nomic.unknown_post", name=written, posts=list(state.posts))
    return state.posts[name]


def meant_post(state: Nomic, written: str | None, possible: list[str], example: str) -> Post:
    """The Post named, or else the only one that the sender can mean."""
    if written is None and len(possible) != 1:
        raise Refusal("nomic.which_post", posts=possible or list(state.posts), example=example)
    return find_post(state, written or possible[0])


def install(decision: Decision[Nomic], post: Post, holder: str | None, since: int = 0) -> None:
    decision.record(PostRecorded(replace(post, holder=holder, since=since)))


def resign(decision: Decision[Nomic], action: Resign) -> None:
    player = decision.player()
    held = [post.name for post in decision.state.posts.values() if post.holder == player]
    post = meant_post(decision.state, action.post, held, "resign")
    if post.holder != player:
        raise Refusal("nomic.not_holder", post=post.name)
    install(decision, post, None)
    decision.announce(note("nomic.resigned", name=player, post=post.name), urgent=False)


def take(decision: Decision[Nomic], action: TakePost) -> None:
    state, player = decision.state, decision.player()
    post = find_post(state, action.post)
    if not state.setting("take_vacant_posts"):
        raise Refusal("elections.cannot_take", post=post.name)
    if post.holder:
        raise Refusal("elections.not_vacant", post=post.name, holder=post.holder)
    install(decision, post, player, state.era)
    decision.announce(note("elections.taken", name=player, post=post.name), urgent=False)


def term_ends_now(state: Nomic, post: Post) -> bool:
    """Whether the holder's term ends with this nweek's Voting."""
    return bool(post.holder and post.term and state.era + 1 - post.since >= post.term)


def end_terms(decision: Decision[Nomic]) -> list[Note]:
    ended = [post for post in decision.state.posts.values() if term_ends_now(decision.state, post)]
    for post in ended:
        install(decision, post, None)
    return [note("nomic.term_ended", name=post.holder, post=post.name) for post in ended]


def carry_out(decision: Decision[Nomic], effect: Effect) -> Note:
    state = decision.state
    if not isinstance(effect, PostEffect):
        raise Refusal("law.wrong_game", kind="nomic")
    if isinstance(effect, CreatePost):
        name = " ".join(effect.post.split())
        if other := same_name(name, state.posts):
            raise Refusal("nomic.post_exists", post=other)
        decision.record(PostRecorded(Post(name, term=effect.term or None)))
        return note("nomic.post_created", post=name, term=effect.term)
    post = find_post(state, effect.post)
    if isinstance(effect, AbolishPost):
        decision.record(PostAbolished(post.name))
        return note("nomic.post_abolished", post=post.name)
    if isinstance(effect, SetTerm):
        decision.record(PostRecorded(replace(post, term=effect.term or None)))
        return note("nomic.term_set", post=post.name, term=effect.term)
    holder = find_player(effect.holder, state.players()) if effect.holder else None
    install(decision, post, holder, state.era)
    return note("nomic.holder_set", post=post.name, name=holder)
