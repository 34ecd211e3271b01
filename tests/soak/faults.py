"""The kinds of fault, and which letter or post each one falls on."""

from collections import Counter, defaultdict

from tests.bots import LISTS

KILL, IMAP_CUT, SMTP_CUT = "kill -9", "IMAP cut", "SMTP cut"
UNACKNOWLEDGED, QUOTA = "SMTP cut after the message is taken", "run of quota replies"
RESTORE, OUTAGE = "restore", "mailbox outage over a deadline"
JUNKED, WITHHELD = "junked letter", "letter withheld for a while"
SPLIT, MUNGED = "split Authentication-Results", "munged From"
REPLY_TO_REPLACED = "reply to a replaced Message-ID"
POST_REPLACED, POST_JUNKED = "post with a replaced Message-ID", "junked post"
NEVER_GIVEN = "message withheld for ever"

# Shares in a hundred. Kills take what the others leave, and outages are in the script.
_SHARES = {
    IMAP_CUT: 20,
    SMTP_CUT: 10,
    UNACKNOWLEDGED: 12,
    QUOTA: 6,
    RESTORE: 2,
    JUNKED: 4,
    WITHHELD: 2,
    SPLIT: 8,
    MUNGED: 5,
    REPLY_TO_REPLACED: 5,
    POST_REPLACED: 3,
    POST_JUNKED: 3,
    NEVER_GIVEN: 0,
}
STRIKES = (KILL, IMAP_CUT, SMTP_CUT, UNACKNOWLEDGED, QUOTA, RESTORE, NEVER_GIVEN)
KINDS_OF_FAULT = (KILL, OUTAGE, *_SHARES)


def plan(chance, script, calm_mail, total, restores=True):
    """The faults for each letter, post and scene, by Message-ID or time. Each kind comes once at
    least, and strikes that come with a scene meet its deadlines."""
    # The first scene leaves a backup to restore, and the last uses up the server's refusals.
    scenes = script[1:-1]
    letters = [each for scene in scenes if not scene.down_until for each in scene.letters]
    posts = [mail.id for to, mail in calm_mail if to in LISTS.values()]
    places = {
        SPLIT: [each.id for each in letters if not each.answers],
        MUNGED: [each.id for each in letters if each.on_list],
        REPLY_TO_REPLACED: [each.id for each in letters if each.answers],
        POST_REPLACED: posts,
        POST_JUNKED: posts,
    }
    planned = defaultdict(list)
    wanted = Counter({kind: max(1, total * share // 100) for kind, share in _SHARES.items()})
    wanted[RESTORE] *= restores
    for kind in (kind for kind in wanted if kind not in STRIKES):
        # A letter is withheld as it stands, and not junked or stamped as well.
        clash = {WITHHELD: JUNKED, SPLIT: WITHHELD}.get(kind)
        among = places.get(kind, [each.id for each in letters])
        among = [each for each in among if clash not in planned[each]]
        wanted[kind] = min(wanted[kind], len(among))
        for place in chance.sample(among, wanted[kind]):
            planned[place].append(kind)
    outages = sum(bool(scene.down_until) for scene in script)
    wanted[KILL] = max(1, total - outages - wanted.total())
    moments = [each.id for each in letters]
    moments += [scene.at for scene in scenes if scene.down_until or not scene.letters] * 2
    strikes = [kind for kind in wanted.elements() if kind in STRIKES]
    chance.shuffle(strikes)
    for kind in strikes:
        planned[chance.choice(moments)].append(kind)
    return planned
