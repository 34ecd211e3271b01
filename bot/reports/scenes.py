"""Which position a report's map shows."""

from dataclasses import dataclass, field

from bot.game.board.map import Board
from bot.game.board.pieces import Outcome, Position
from bot.game.dipnomicy.state import Report
from bot.game.dipnomicy.view import DipnomicyView
from bot.game.evaluator.holders import marked_territories
from bot.reports.pages import Words
from bot.reports.publications import turn_name, turn_page
from bot.reports.wording import Wording


@dataclass(frozen=True)
class Scene:
    title: str
    board: Board
    position: Position
    outcomes: tuple[Outcome, ...] = ()
    before: Position | None = None
    unseen: tuple[str, ...] = ()
    states: dict[str, list[str]] = field(default_factory=dict)

    def svg(self, wording: Wording) -> str:
        from bot.reports.picture.drawing import draw_svg  # slow to import

        return draw_svg(
            self.board,
            self.position,
            self.outcomes,
            before=self.before,
            unseen=self.unseen,
            states=self.states,
            title=self.title,
            wording=wording,
        )


@dataclass(frozen=True)
class PostedMap:
    """The map of a post. `page` is where the site has it, and `turn` has its turn and phase."""

    scene: Scene
    name: str
    page: str
    turn: Report | DipnomicyView


def posted_map(wording: Wording, view: DipnomicyView, report: Report | None = None) -> PostedMap:
    scene = scene_of(wording, view, report)
    if report is None:
        return PostedMap(scene, f"{view.turn}-start", "index.html", view)
    return PostedMap(scene, turn_name(report), turn_page(report), report)


def scene_of(wording: Wording, view: DipnomicyView, report: Report | None = None) -> Scene:
    """What a report's orders led to, or with no report the board as it stands."""
    titles = Words(wording, "picture/titles.txt")
    if report is None:
        title = titles.standing(view.name, view.turn, view.phase)
        return standing_scene(title, view)
    title = titles.resolved(view.name, report.turn, report.phase)
    board = view.boards[report.board_after]
    unseen = view.unseen if view.is_fogged(report) else ()
    return Scene(title, board, report.after, report.outcomes, report.before, unseen, report.states)


def standing_scene(title: str, view: DipnomicyView, outcomes: tuple[Outcome, ...] = ()) -> Scene:
    """The board as it stands, with any orders that are yet to be resolved."""
    states = marked_territories(view.law.glossary, view.states)
    return Scene(title, view.board, view.position, outcomes, unseen=view.unseen, states=states)
