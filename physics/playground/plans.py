"""The tree of plans. It is our reconstruction, from the thesis's count of 6 + 15 + 1 paths."""

from bclone.physics.compiler.compiled import inlined

RULES = 1

CATEGORIES = ("friend", "neutral", "enemy")
FRIEND, NEUTRAL, ENEMY = range(3)
ACTIVITIES = ("move", "insult", "wait")
MOVE, INSULT, WAIT, LISTEN = range(4)
#: The second choice of each activity.
MANNERS = (("towards", "away"), ("to her face", "least liked", "gossip"), ("",), ("agree", "disagree"))
TOWARDS, AWAY = range(2)
TO_HER_FACE, LEAST_LIKED, GOSSIP = range(3)
AGREE, DISAGREE = range(2)

#: The choices. One with a suffix takes several numbers: by direction, by the listener's category, or by the
#: subject's category and then for an insult to one's own face.
ACTIVITY, DIRECTION, WHOM, LISTENER, WHAT, SUBJECT, REPLY, NODES = 0, 1, 2, 4, 5, 8, 11, 15
SELF = 3

PATHS = (
    *(("move", way, whom) for way in MANNERS[MOVE] for whom in CATEGORIES),
    *(
        ("insult", listener, *what)
        for listener in CATEGORIES
        for what in (("to her face",), ("least liked",), *(("gossip", subject) for subject in CATEGORIES))
    ),
    ("wait",),
    *(("listen", reply) for reply in MANNERS[LISTEN]),
)
FIRST_INSULT, WAIT_PATH, FIRST_REPLY = 6, 21, 22


@inlined
def path_of(activity: int, manner: int, target: int, subject: int) -> int:
    """The place in `PATHS`, from the categories of the target and the subject."""
    if activity == MOVE:
        return 3 * manner + target
    if activity == INSULT:
        return FIRST_INSULT + 5 * target + manner + subject * (manner == GOSSIP)
    return WAIT_PATH if activity == WAIT else FIRST_REPLY + manner


@inlined
def without_suffix(node: int) -> int:
    return (
        REPLY
        if node >= REPLY
        else SUBJECT
        if node >= SUBJECT
        else WHAT
        if node >= WHAT
        else WHOM
        if node == WHOM + 1
        else node
    )


@inlined
def paths_beneath(node: int, option: int) -> int:
    if node == ACTIVITY:
        return (6, 15, 1)[option]
    if node == LISTENER:
        return 5
    return 3 if node == DIRECTION or (without_suffix(node) == WHAT and option == GOSSIP) else 1
