"""A post to the list: its plain text, its HTML, and its map.

The plain text is the report. If the HTML or the map cannot be made, the post goes without.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

from bot.game.view import View
from bot.mail.compose import Attachment
from bot.reports.messages import Message, write
from bot.reports.pages import pages
from bot.reports.scenes import PostedMap
from bot.reports.site.feeds import site_root
from bot.reports.wording import Wording
from bot.resources import TEMPLATES
from bot.service.faults import dispensable

_MAP_ID = "map@spoonbot.invalid"
# Base64 with its line ends: 57 bytes take 78.
_BASE64_SHARE = 57 / 78
# The plainest legible PNG costs at least this many bytes for each territory.
_LEAST_PER_TERRITORY = 250
# More posts than this for one map would be a flood.
_MOST_STRIPS = 4
Picture = Callable[[Wording], PostedMap]


@dataclass(frozen=True)
class LaidOut:
    """A map that the `post` has no room for follows it in `replies`, or else goes `for_players`."""

    post: Message
    replies: tuple[Message, ...] = ()
    for_players: Message | None = None


class ListPost:
    def __init__(
        self,
        wording: Wording,
        template: str,
        view: View,
        context: dict[str, Any],
        warning: str | None = None,
    ) -> None:
        """A `warning` opens the post, whatever its template says."""
        self._wording, self._template = wording, template
        self._context: dict[str, Any] = context | {"view": view, "warning": warning}
        self._plain = write(wording, template, **self._context)
        if warning:
            self._plain = replace(self._plain, body=f"{warning}\n\n{self._plain.body}")

    def laid_out(self, room: Callable[[Message], int], picture: Picture | None) -> LaidOut:
        """`room` says how many more bytes a message could have."""
        if picture:
            with dispensable("post", "map"):
                return self._with_map(room, picture(self._wording))
        return LaidOut(self._with_html(self._plain))

    def _with_map(self, room: Callable[[Message], int], shown: PostedMap) -> LaidOut:
        from bot.reports.picture.raster import draw_png, draw_strips

        scene, site = shown.scene, self._context["site_url"]
        svg = scene.svg(self._wording)
        link = site and site_root(site) + shown.page
        blank = Attachment(f"turn-{shown.name}.png", "image/png", b"", _MAP_ID)

        def allowance(message: Message) -> int:
            return int(room(message) * _BASE64_SHARE) - 4

        def holding(message: Message, png: bytes) -> Message:
            return replace(message, attachments=(replace(blank, data=png),))

        def reply(png: bytes, part: int, parts: int) -> Message:
            about = {"subject": self._plain.subject, "part": part, "parts": parts, "link": link}
            message = write(self._wording, "map_post", **(self._context | about))
            shows = self._with_html(
                message, "map_post", map_source=f"cid:{_MAP_ID}", map_link=link, **about
            )
            return holding(shows, png)

        inline = self._with_html(self._plain, map_source=f"cid:{_MAP_ID}", map_link=link)
        left = allowance(holding(inline, b""))
        hopeful = left >= _LEAST_PER_TERRITORY * len(scene.board.territories)
        if hopeful and (png := draw_png(svg, left)):
            return LaidOut(holding(inline, png))

        left = allowance(reply(b"", _MOST_STRIPS, _MOST_STRIPS))
        if strips := draw_strips(svg, left, _MOST_STRIPS):
            post = self._saying("map_follows", parts=len(strips))
            replies = (reply(strip, part, len(strips)) for part, strip in enumerate(strips, 1))
            return LaidOut(self._with_html(post, map_follows=len(strips)), tuple(replies))

        png = draw_png(svg)
        assert png
        for_players = replace(
            write(self._wording, "map", **self._context, turn=shown.turn),
            attachments=(replace(blank, data=png, content_id=None),),
        )
        post = self._saying("map_elsewhere", link=link)
        return LaidOut(self._with_html(post, map_elsewhere=True, map_link=link), (), for_players)

    def _saying(self, template: str, **context: Any) -> Message:
        """The plain text, with a line on where the map is after its first paragraph."""
        where = write(self._wording, template, **self._context, **context).body
        opening, gap, rest = self._plain.body.partition("\n\n")
        return replace(self._plain, body=f"{opening}\n\n{where}{gap}{rest}")

    def _with_html(self, message: Message, template: str = "", **about_the_map: Any) -> Message:
        no_map = {"map_source": None, "map_elsewhere": False, "map_follows": 0, "map_link": None}
        with dispensable("post", "HTML"):
            html = pages(self._wording).render(
                _html_template(self._wording, template or self._template),
                **(self._context | no_map | about_the_map),
                message=message,
            )
            return replace(message, html=html.strip() or None)
        return message


@cache
def _html_template(wording: Wording, name: str) -> str:
    """Most readers see only the HTML, so ours must not hide an operator's own plain text."""

    def is_ours(template: str) -> bool:
        assert wording.environment.loader
        _, file, _ = wording.environment.loader.get_source(wording.environment, template)
        return Path(file or "") == TEMPLATES / template

    html = f"html/{name}.html"
    return "html/plain.html" if is_ours(html) and not is_ours(f"mail/{name}.txt") else html
