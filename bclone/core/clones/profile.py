"""A fitted player, and how it was fitted. It holds a player code, never a name or a path."""

from importlib.resources import files
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    FiniteFloat,
    ValidationError,
    model_validator,
)

from bclone.core.clones.trait import Trait
from bclone.core.clones.upgrades import upgrade_profile
from bclone.traces.errors import InputError, check_version
from bclone.traces.files import read_text, write_whole
from bclone.traces.records import Strict, read_toml
from bclone.traces.syntax import parse_json

FORMAT = 1


def _in_order(interval: tuple[float, float]) -> tuple[float, float]:
    if interval[0] > interval[1]:
        raise ValueError("its lower end must come first")
    return interval


#: `unchecked` means that there is too little data to tell.
Grade = Literal["good", "fair", "poor", "unchecked"]
_Interval = Annotated[tuple[FiniteFloat, FiniteFloat], AfterValidator(_in_order)]
_Weight = Annotated[FiniteFloat, Field(ge=0)]
_Value = bool | int | float | str


class _Model(BaseModel):
    model_config = ConfigDict(frozen=True)


class TraceNote(_Model):
    """Identifies a recording by its content; file names often hold a person's name."""

    sha256: str
    seconds: float
    #: For knowing a copy in another file: a hash of all that a copy has exactly, and weighted sums of its columns.
    form: str = ""
    sums: list[FiniteFloat] = []


class Provenance(_Model):
    traces: list[TraceNote]
    settings: dict[str, Any]
    seed: int
    versions: dict[str, str]
    #: `budget`, `exact`, `settled`, `interrupted`, the stopping condition that held, or `outweighed` by another model.
    stopped: str
    #: Candidates whose simulation gave no finite score.
    failures: int
    #: The values as fitted, so that a later edit of `params` shows.
    params: dict[str, _Value] = {}


class CurvePoint(_Model):
    evaluations: int
    stage: str
    score: float
    error: float


class Checks(_Model):
    """Whole-run errors on the fitted recordings."""

    #: The game's own engine, and the mean distance between its runs and those of the search's engine.
    engine: str
    engine_gap: float
    start_error: float
    default_error: float


class Doubt(_Model):
    why: str
    #: What to record next.
    advice: str


class Combination(_Model):
    value: float
    interval: _Interval
    unit: str
    meaning: str


class Verdict(_Model):
    """The grade follows from the profile's `model_checks`.

    The numbers are of a clone that was fitted and calibrated without the `left_out` runs, and is judged on those.
    Errors are whole-run distances.
    """

    grade: Grade
    text: str
    #: Their places among the fitted traces, from 0.
    left_out: list[int] = []
    error: float | None = None
    default_error: float | None = None
    score: float | None = None
    default_score: float | None = None
    run_to_run: float | None = None
    clone_to_clone: float | None = None


class ModelCheck(_Model):
    """One statistic of the player's runs, beside the clone's typical value and its range."""

    name: str
    meaning: str
    unit: str
    observed: float
    replicated: float
    low: float
    high: float
    passed: bool


class Readability(_Model):
    """How far `params` can be read as the person's: the grade of the model at those values alone."""

    grade: Grade
    text: str


class Drift(_Model):
    #: The last run's measure over the first's, along the trend.
    factor: float
    p_value: float
    text: str


class Outcome(_Model):
    """A recorded win or loss, beside what the clone expected of that run before any correction."""

    won: bool
    expected: Annotated[float, Field(gt=0, lt=1)]
    #: How far the logarithm of the player's hazard was thought to lie from that, because they had changed.
    shift: Annotated[float, Field(ge=-50, le=50)] = 0.0
    #: Numbers that describe its level. Levels whose numbers lie within about 1 of each other are alike.
    situation: tuple[FiniteFloat, ...] = ()


class Tally(_Model):
    """Some runs on a level. The game packs where they spent their time, and words where they were lost."""

    win_rate: Annotated[float, Field(ge=0, le=1)]
    heat: str
    losses: list[str] = []


class PlayedLevel(_Model):
    """A player's runs on a level, and the prediction for each by a clone that was fitted without it."""

    #: As the game packs it. A level's name is not kept, since it may hold a person's.
    grid: str
    runs: Annotated[int, Field(gt=0)]
    real: Tally
    predicted: Tally


class OtherModel(_Model):
    """A further model of the same player. Its keys mean what those of the profile do."""

    agent: str
    params: dict[str, _Value]
    draws: dict[str, list[_Value]] = {}
    draw_weights: list[_Weight] = []
    memory: dict[str, Any] | None = None


class Profile(_Model):
    """The result of `fit`. Anything that takes an agent takes a profile too.

    Attributes:
        params: Every parameter of `agent`, fitted or not. They describe the player only as far as `reading` says, and
            where the clone mixes models, another may do most of the playing.
        error: The mean whole-run Euclidean distance to the fitted recordings.
        simulated: Whether any of the recordings came from a simulated player.
        conditions: How the recordings were made, such as the device, as far as all of them agree.
        intervals: 90% intervals of the free parameters; for a flag 0 and 1, for a choice its index.
        undetermined: Free parameters that the runs could not settle. `doubts` says why.
        traits: How the player plays, measured on the recordings and so the same whichever model plays them.
        portrait: A few sentences on those traits. `findings` begins with them, and adds what a model can say.
        model_checks: Each of the game's statistics, for the player and for the clone. `verdict` follows from them.
        reading: How far `params` can be read as the person's. The model's findings need its grade to be good.
        warnings: What was wrong with the recordings or the search.
        weaker_sides: `left` or `right`, if runs on the measuring levels show it to be weaker. None is no reassurance.
        calibrated: Whether the draws were moved until their whole runs are like the player's.
        experience: What the recordings called for, so that a preview can tell when a level goes beyond it.
        outcomes: The latest wins and losses, oldest first. They correct the clone, and set the width of a win rate's
            interval. `correction` is the logarithm of the factor by which they changed its hazard of losing.
        played: The levels played most, with the real win rate and heat map beside those predicted for left-out runs.
        draws: Values from refits of resampled recordings; entries at one index belong together.
        samples: Where there is a likelihood: draws from the Bayesian posterior, before any calibration.
        chain_order: The places of the `samples`, walker by walker and step by step.
        draw_weights: How much each draw counts, where they do not count alike.
        models: The weight of each model in the clone. `other_models` holds those besides `agent`.
        evaluations: Candidates that the search scored. `check_evaluations` counts those of everything after it.
        memory: What the agent learnt besides its parameters, such as a planner's cases.
    """

    format: int = FORMAT
    domain: str
    rules: int = 1
    agent: str
    player: str | None = None
    simulated: bool = False
    conditions: dict[str, str] = {}
    params: dict[str, _Value]
    free: list[str] = []
    error: float | None = None
    evaluations: int = 0
    check_evaluations: int = 0
    intervals: dict[str, _Interval] = {}
    undetermined: list[str] = []
    doubts: dict[str, Doubt] = {}
    combinations: dict[str, Combination] = {}
    traits: dict[str, Trait] = {}
    portrait: list[str] = []
    findings: list[str] = []
    verdict: Verdict | None = None
    model_checks: list[ModelCheck] = []
    reading: Readability | None = None
    warnings: list[str] = []
    weaker_sides: list[str] = []
    calibrated: bool = False
    drift: Drift | None = None
    experience: dict[str, float] = {}
    outcomes: list[Outcome] = []
    correction: FiniteFloat = 0.0
    played: list[PlayedLevel] = []
    draws: dict[str, list[_Value]] = {}
    samples: dict[str, list[_Value]] = {}
    chain_order: list[int] = []
    draw_weights: list[_Weight] = []
    models: dict[str, _Weight] = {}
    other_models: list[OtherModel] = []
    checks: Checks | None = None
    fit: Provenance | None = None
    curve: list[CurvePoint] = []
    memory: dict[str, Any] | None = None

    @model_validator(mode="before")
    @classmethod
    def _upgraded(cls, content: Any) -> Any:
        return upgrade_profile(content) if isinstance(content, dict) else content

    def of_leading_model(self) -> "Profile":
        """This profile, or if one of `other_models` has more weight than `agent`, a profile of that model alone."""
        weight = self.models.get(self.agent, 1.0)
        heavier = [each for each in self.other_models if self.models.get(each.agent, 1.0) > weight]
        if not heavier:
            return self
        leading = max(heavier, key=lambda each: self.models.get(each.agent, 1.0))
        shared = self.model_dump(include={"domain", "rules", "player", "simulated", "calibrated", "model_checks"})
        return Profile(**shared, **leading.model_dump(), free=list(leading.draws))

    @property
    def further_findings(self) -> list[str]:
        """The findings besides the portrait."""
        return [finding for finding in self.findings if finding not in self.portrait]

    @property
    def why_no_values(self) -> str | None:
        """A sentence in place of `params`, if another model than `agent` does most of the playing."""
        if (leading := self.of_leading_model()) is self:
            return None
        return (
            f"The clone is {self.models.get(leading.agent, 1):.0%} '{leading.agent}', so the parameters of "
            f"'{self.agent}' describe that model and not the person. No values are given."
        )

    def _repr_html_(self) -> str:
        """For a notebook. It shows what is stored, so it needs neither the game nor the model's code."""
        from jinja2 import Template

        source = (files(__package__) / "templates" / "profile.html").read_text(encoding="utf-8")
        return Template(source, autoescape=True).render(profile=self)

    def __repr__(self) -> str:
        models = " and ".join(f"'{name}' ({weight:.0%})" for name, weight in self.models.items())
        words = [f"{models if self.other_models else repr(self.agent)} at {self.domain}"]
        if self.simulated:
            words.append("simulated")
        if self.verdict:
            words.append(f"graded {self.verdict.grade}")
        values = f": {self.params}" if self.why_no_values is None else ""
        return f"<Profile of {', '.join(words)}{values}>"

    __str__ = __repr__

    def save(self, path: str | Path) -> None:
        write_whole(Path(path), self.model_dump_json(indent=1) + "\n")


class _Written(Strict):
    domain: str
    agent: str
    params: dict[str, _Value]


def load_profile(path: str | Path) -> Profile:
    """From the JSON that a fit wrote, or from TOML that a person did, with `domain`, `agent` and `[params]`."""
    path = Path(path)
    if path.suffix.lower() == ".toml":
        return Profile(**read_toml(_Written, path, "file of parameters", FORMAT).model_dump())
    text = read_text(path)
    content = parse_json(text, path) if text.lstrip().startswith("{") else None
    if not isinstance(content, dict):
        raise InputError("a profile is one JSON object, as written by 'bclone fit'.", path)
    check_version("profile format", content.get("format", 1), FORMAT, path)
    try:
        return Profile.model_validate(content)
    except ValidationError as error:
        first = error.errors()[0]
        key = ".".join(map(str, first["loc"][:2]))
        problem = (
            "must be a number, true, false or a word"
            if key.startswith("params.")
            else first["msg"].lower().removeprefix("value error, ")
        )
        raise InputError(f"this is not a valid profile: '{key}': {problem}.", path) from None
