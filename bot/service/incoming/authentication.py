"""Who sent this? A From header is a claim; this weighs what backs it."""

from bot.config import Config, GameConfig
from bot.game.state import Game
from bot.mail.letter import Letter
from bot.mail.sender.proof import check_list_origin, check_sender, dns_lookup
from bot.service import credentials
from bot.service.credentials import KEY, Party
from bot.service.unit_of_work import Arrival
from bot.service.verified_letter import Proof


def keys_in(letter: Letter, *, own: bool) -> list[str]:
    lines = [line.text for line in letter.lines if not own or line.role in ("own", "tail")]
    return KEY.findall("\n".join([letter.raw_subject, *lines]))


def weigh(
    config: Config,
    game: GameConfig,
    state: Game,
    item: Arrival,
    letter: Letter,
    party: Party,
    *,
    public: bool,
) -> Proof:
    if item.trusted:
        return Proof.VOUCHED
    rules = config.proof
    lookup = dns_lookup if rules.dkim else None
    verdict = check_sender(item.raw, letter, rules.authserv_id, lookup)
    if public:
        from_list = check_list_origin(
            item.raw, rules.authserv_id, game.list_dkim_domain, game.list_envelope_sender
        )
        return Proof.PUBLIC if from_list and verdict != "fail" else Proof.NONE
    if verdict == "pass" or credentials.has_key(state, party, keys_in(letter, own=True)):
        return Proof.STRONG
    if verdict == "fail" or rules.strict:
        return Proof.NONE
    marks = credentials.marks_in((*letter.references, *letter.recipients))
    is_live = any(credentials.is_live(state, party, mark) for mark in marks)
    return Proof.TOKEN if is_live else Proof.NONE
