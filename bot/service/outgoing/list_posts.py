"""A post to the list: its plain text, its HTML, and its map.

The plain text is the report. If the HTML or the map cannot be made, the post goes without.
"""

import logging
from collections.abc import Callable
from dataclasses import replace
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
from bot.service.faults import describe

log = logging.getLogger(__name__)

_MAP_ID = "map@spoonbot.invalid"
# Base64 with its line ends: 57 bytes take 78.
_BASE64_SHARE = 57 / 78
# The plainest legible PNG costs at least this many bytes for each territory.
_LEAST_PER_TERRITORY = 250
Picture = Callable[[Wording], PostedMap]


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

    def laid_out(
        self, room: Callable[[Message], int], picture: Picture | None
    ) -> tuple[Message, Message | None]:
        """The post; and for the players its map, if the post has no `room` for that."""
        if picture:
            try:
                return self._with_map(room, picture(self._wording))
            except Exception as error:
                log.error("A post goes without its map: %s.", describe(error))
        return self._with_html(self._plain), None

    def _with_map(
        self, room: Callable[[Message], int], shown: PostedMap
    ) -> tuple[Message, Message | None]:
        from bot.reports.picture.drawing import draw_png

        scene, site = shown.scene, self._context["site_url"]
        svg = scene.svg(self._wording)
        link = site and site_root(site) + shown.page

        blank = Attachment(f"turn-{shown.name}.png", "image/png", b"", _MAP_ID)
        inline = self._with_html(self._plain, map_source=f"cid:{_MAP_ID}", map_link=link)
        allowance = int(room(replace(inline, attachments=(blank,))) * _BASE64_SHARE) - 4
        hopeful = allowance >= _LEAST_PER_TERRITORY * len(scene.board.territories)
        if hopeful and (png := draw_png(svg, allowance)):
            return replace(inline, attachments=(replace(blank, data=png),)), None

        png = draw_png(svg)
        assert png
        where = write(self._wording, "map_elsewhere", **self._context, link=link).body
        opening, gap, rest = self._plain.body.partition("\n\n")
        post = replace(self._plain, body=f"{opening}\n\n{where}{gap}{rest}")
        for_players = replace(
            write(self._wording, "map", **self._context, turn=shown.turn),
            attachments=(replace(blank, data=png, content_id=None),),
        )
        return self._with_html(post, map_elsewhere=True, map_link=link), for_players

    def _with_html(self, message: Message, **about_the_map: Any) -> Message:
        no_map = {"map_source": None, "map_elsewhere": False, "map_link": None}
        try:
            html = pages(self._wording).render(
                _html_template(self._wording, self._template),
                **(self._context | no_map | about_the_map),
                message=message,
            )
        except Exception as error:
            log.error("A post goes without its HTML: %s.", describe(error))
            return message
        return replace(message, html=html.strip() or None)


@cache
def _html_template(wording: Wording, name: str) -> str:
    """Most readers see only the HTML, so ours must not hide an operator's own plain text."""

    def is_ours(template: str) -> bool:
        assert wording.environment.loader
        _, file, _ = wording.environment.loader.get_source(wording.environment, template)
        return Path(file or "") == TEMPLATES / template

    html = f"html/{name}.html"
    return "html/plain.html" if is_ours(html) and not is_ours(f"mail/{name}.txt") else html
