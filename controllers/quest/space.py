"""The planner's parameters."""

from bclone.controllers.parameters import Space, boolean, choice, integer, real

_TERMS = {
    "position": (1, "an entity stands where the recorded one did"),
    "state": (2, "it is as locked, open or held"),
    "colour": (1, "it has the same colour"),
    "strength": (1, "it is as strong"),
    "nearness": (0, "it is near the player"),
}
REPAIRS = {
    "repair_path": "A blocked way: open or defeat the first obstacle",
    "repair_key": "A lock: fetch its key",
    "repair_fight": "A fight that is too hard: fetch and wear better gear",
    "repair_equip": "Gear that is not held: fetch it",
    "repair_room": "A full inventory: drop a spare",
}

SPACE = Space(
    *(
        real(f"{name}_weight", 0, 3, default, "", f"How much it counts that {text}", "similarity", jumps=True)
        for name, (default, text) in _TERMS.items()
    ),
    real(
        "entity_share",
        0,
        1,
        0.7,
        "share",
        "In retrieval, the weight of the entity against the world",
        "similarity",
        jumps=True,
    ),
    real("least_similarity", 0, 1, 0, "", "A goal with no entity this similar is dropped", "similarity", jumps=True),
    choice(
        "retrieve_by",
        ("start", "achieved"),
        "start",
        "Which state of a case is compared with the world",
        "similarity",
    ),
    integer("obstacle_cost", 1, 30, 10, "steps", "The detour that it would take to avoid an obstacle", "repairs"),
    integer("health_margin", 0, 20, 0, "health", "It avoids a fight that would leave this or less", "repairs"),
    *(boolean(name, True, text, "repairs") for name, text in REPAIRS.items()),
    boolean("mixed_cases", False, "What a demonstration did in mid-fight stays in mid-fight", "repairs"),
)
