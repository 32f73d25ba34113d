"""From a study file to its trials. Every name and value is tried here, so that a mistake shows before any work."""

import hashlib
import json
import math
from collections.abc import Iterator
from functools import cache
from importlib.metadata import entry_points, version
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

from bclone.controllers.agent import Agent
from bclone.controllers.fingerprints import fingerprint
from bclone.controllers.fitness import Fitness, parse_signals
from bclone.controllers.parameters import Params
from bclone.core.clones.clone import Clone
from bclone.core.clones.resolving import find_clone, warn_of
from bclone.core.contract.plugins import Plugin, active_plugins, parse_reference, resolve
from bclone.core.contract.registry import agents_of, met_agents
from bclone.core.recordings.door import open_recordings, read_recordings
from bclone.inference.optimizers.optimizer import Optimizer
from bclone.inference.optimizers.registry import OPTIMIZERS
from bclone.inference.optimizers.stopping import Stopping
from bclone.inference.planning.settings import Settings
from bclone.inference.planning.settings_file import read_settings
from bclone.research.studies.study_file import LearnerTable, OptimizerTable, StudyFile, StudyTable, TeacherTable
from bclone.research.studies.trial import Learner, Teacher, Trial, domain_from
from bclone.traces.errors import InputError, look_up, unknown
from bclone.traces.storage import digest
from bclone.traces.trace import SIMULATED, Trace

FACTORS = ("teacher", "learner", "optimizer", "distance", "budget")

_MOST_TRIALS = 200_000
#: Names of a teacher that stand for the game's first agent.
_DEFAULT_TEACHERS = ("default", "reference")


class Planned(NamedTuple):
    #: Each factor's value, whether the teacher is simulated, and the seed.
    labels: dict[str, Any]
    trial: Trial
    #: A hash of all that the result depends on.
    key: str


def plan(file: StudyFile, table: StudyTable, first_seed: int) -> list[Planned]:
    return list(_Planner(file, table).trials(first_seed))


def _source_hash(package: str) -> str:
    module = Plugin(package, "", None).module()
    files = [file for folder in getattr(module, "__path__", ()) for file in sorted(Path(folder).rglob("*.py"))]
    files = files or [Path(file) for file in [getattr(module, "__file__", None)] if file]
    return hashlib.sha256(b"".join(file.read_bytes() for file in files if file.is_file())).hexdigest()


class _Planner:
    def __init__(self, file: StudyFile, table: StudyTable) -> None:
        self._at, self._table, self._folder = file.at, table, file.path.parent
        with file.at("domain"):
            self._domain_name = parse_reference(table.domain, self._folder)
            self._domain = domain_from(self._domain_name)
        self._names = [name for each in agents_of(self._domain).values() for name in (each.name, *each.presets)]
        self._entry_points = [*entry_points(group="bclone.domains"), *entry_points(group="bclone.agents")]
        self._source_hash = cache(_source_hash)

    def trials(self, first_seed: int) -> Iterator[Planned]:
        table = self._table
        teachers = {name: self._teacher(name, each) for name, each in table.teachers.items()}
        learners = {name: self._learner(name, each) for name, each in table.learners.items()}
        searches = {name: self._search(name, each) for name, each in table.optimizers.items()}
        distances = {name: self._distance(name, "distances") for name in table.distances}
        budgets: dict[Any, Any] = dict.fromkeys(table.budgets) if table.budgets else {"default": None}
        factors: list[dict[Any, Any]] = [teachers, learners, searches, distances, budgets]
        with self._at("seeds"):
            if (count := math.prod(map(len, factors)) * table.seeds) > _MOST_TRIALS:
                raise InputError(f"this makes {count:,} trials, and the limit is {_MOST_TRIALS:,}.")
        release = version("bclone")
        for names in product(*factors):
            (teacher, about_teacher), learner, budget = teachers[names[0]], learners[names[1]], names[4]
            if names[0] not in (table.learners[names[1]].teachers or teachers):
                continue
            search = searches[names[2]] | {
                "distance": distances[names[3]] or searches[names[2]].get("distance"),
                "budget": None if budget == "default" else budget,
            }
            if search["certainty"] is None:
                # The refit behind the intervals also finishes a random agent's search.
                random = find_clone(resolve(learner.agent), self._domain, fitting=learner.free or []).random
                search["certainty"] = learner.agent is None or (random and budget == "default")
            about = json.dumps([release, self._domain_name, about_teacher, vars(learner), search, table.target])
            # A result that rests on the draws or on the curve is not taken from a study that measured neither whole.
            about += "whole" if search["certainty"] or table.target is not None else ""
            about += self._added_code(teacher.agent, learner.agent)
            about += self._installed_code(self._domain_name, teacher.agent, learner.agent, *search.values())
            simulated = not teacher.traces or any(run.meta.get("player") == SIMULATED for run in teacher.traces)
            for seed in range(first_seed, first_seed + table.seeds):
                labels = dict(zip(FACTORS, names, strict=True)) | {"simulated": simulated, "seed": seed}
                trial = Trial(self._domain_name, teacher, learner, search, seed, table.target)
                yield Planned(labels, trial, hashlib.sha256(f"{about}{seed}".encode()).hexdigest()[:24])

    def _added_code(self, *agents: object) -> str:
        """Of plugins and of models that were added to the game, so that an edit of one runs its trials again."""
        known = met_agents | agents_of(self._domain)
        added = [known[name] for name in agents if isinstance(name, str) and name not in self._domain.agents]
        code = [(each.policy, each.plan, each.controller and [*each.controller.functions.values()]) for each in added]
        return fingerprint(code, [each.source for each in active_plugins]) if added or active_plugins else ""

    def _installed_code(self, *references: object) -> str:
        """Of the packages that are named, or that bring the game or a named model, other than bclone."""
        places = [each.place for each in references if isinstance(each, Plugin) and each.source is None]
        models = (getattr(each, "agent", each) for each in references)
        names = [self._domain.name, *(f"{self._domain.name}.{each}" for each in models if isinstance(each, str))]
        places += [each.module for each in self._entry_points if each.name in names]
        packages = sorted({place.partition(".")[0] for place in places} - {"bclone"})
        return "".join(map(self._source_hash, packages))

    def _teacher(self, name: str, own: TeacherTable) -> tuple[Teacher, Any]:
        """With plain values that identify it."""
        key = "teachers", name
        if own.traces or own.unseen_traces:
            with self._at(*key):
                if not own.traces or own.model_fields_set - {"traces", "unseen_traces"}:
                    raise InputError("a recorded teacher has traces and unseen_traces, and nothing else.")
            seen, unseen = (self._traces((*key, each), getattr(own, each)) for each in ("traces", "unseen_traces"))
            about = [[(digest(run), dict(run.meta)) for run in runs] for runs in (seen, unseen)]
            return Teacher(traces=seen, unseen_traces=unseen), about
        with self._at(*key):
            if not (own.agent or own.params or own.random or name in (*self._names, *_DEFAULT_TEACHERS)):
                raise InputError(f"{unknown('agent', name, self._names).problem} Or give this teacher an 'agent'.")
        reference, clone = self._clone(key, own.agent, own.params, None)
        # A clone travels whole, and anything else as its model's name with every value.
        agent, params = (clone.profile, own.params) if clone.profile else (reference, clone.leading.best)
        identity = clone.profile.model_dump(mode="json", exclude={"played"}) if clone.profile else reference
        with self._at(*key, "random"):
            random = clone.leading.agent.space.select(own.random) if own.random else []
        levels, unseen_levels = (self._levels(key, own, each) for each in ("levels", "unseen"))
        runs = own.runs or self._table.runs
        teacher = Teacher(
            agent, params, random, runs, [level for _, level in levels], [level for _, level in unseen_levels]
        )
        return teacher, [
            identity,
            params,
            random,
            runs,
            [mark for mark, _ in levels],
            [mark for mark, _ in unseen_levels],
        ]

    def _learner(self, name: str, own: LearnerTable) -> Learner:
        key = "learners", name
        with self._at(*key, "teachers"):
            for teacher in own.teachers or ():
                look_up("teacher", teacher, self._table.teachers)
        if self._domain.rival_agents and not (own.agent or own.params or own.free or name in self._names):
            return Learner()
        reference, clone = self._clone(key, own.agent, own.params, (own.free or "").replace(",", " ").split())
        space = clone.leading.agent.space
        with self._at(*key, "free"):
            unset = [each for each in space.main if each not in own.params]
            if not (free := unset if own.free is None else space.select(own.free)):
                raise InputError("no parameter is free, so there is nothing to fit.")
        return Learner(reference, clone.leading.best, free)

    def _clone(
        self, key: tuple[str, str], text: str | None, given: Params, fitting: list[str] | None
    ) -> tuple[str | Plugin, Clone]:
        """A table's clone with its values set, and how a worker finds that clone's leading model."""
        if text is None and key[1] in self._names:
            text = key[1]
        with self._at(*key, "agent"):
            reference = None if text is None else parse_reference(text, self._folder)
            found = self._folder / text if text and text.endswith(".json") else resolve(reference)
            if isinstance(reference, Plugin) and not isinstance(found, Agent):
                raise InputError(f"{text} must be a bclone.Agent, and is a {type(found).__name__}.")
            clone = find_clone(found, self._domain, fitting=None if fitting is None else [*fitting, *given])
        found = found or clone.leading.agent.name
        for name, value in given.items():
            with self._at(*key, "params", name):
                find_clone(found, self._domain, {name: value})
        clone = find_clone(found, self._domain, given)
        warn_of(f"{key[1]}: {doubt}" for doubt in clone.doubts)
        return reference if isinstance(reference, Plugin) else clone.leading.agent.name, clone

    def _levels(self, key: tuple[str, str], own: TeacherTable, kind: str) -> list[tuple[str | None, Any]]:
        """Each level's name or hash, and the level."""
        shared = getattr(own, kind) is None
        names, found = getattr(self._table if shared else own, kind), []
        with self._at(*(() if shared else key), kind):
            for name in [None] if names is None else names:
                if (
                    name is not None
                    and name not in self._domain.levels
                    and ((file := self._folder / name).is_file() or Path(name).suffix)
                ):
                    level = self._domain.load_level(str(file))
                    found.append((hashlib.sha256(file.read_bytes()).hexdigest(), level))
                else:
                    found.append((name, self._domain.load_level(name)))  # type: ignore[arg-type]
        return found  # type: ignore[return-value]

    def _traces(self, key: tuple[str, ...], paths: list[str]) -> list[Trace]:
        with self._at(*key):
            traces = read_recordings([self._folder / path for path in paths], self._domain) if paths else []
            if traces:
                open_recordings(traces, self._domain)
            return traces

    def _search(self, name: str, own: OptimizerTable) -> dict[str, Any]:
        if own.settings:
            with self._at("optimizers", name, "settings"):
                tuned = read_settings(self._folder / own.settings).model_dump(exclude_unset=True)
            own = OptimizerTable(**tuned | own.model_dump(exclude_unset=True))
        key, named = ("optimizers", name), name in OPTIMIZERS and "optimizer" not in own.model_fields_set
        with self._at(*key, "optimizer"):
            optimizer = parse_reference(name if named else own.optimizer or self._domain.optimizer, self._folder)
            found = resolve(optimizer)
            if isinstance(optimizer, Plugin) and not (isinstance(found, type) and issubclass(found, Optimizer)):
                raise InputError(f"{own.optimizer} must be a subclass of bclone.Optimizer.")
            algorithm = Settings(found).algorithm
        for option, value in own.options.items():
            with self._at(*key, "options", option):
                algorithm.settings.check({option: value})
        with self._at(*key, "stop"):
            Stopping(own.stop)
        with self._at(*key, "signal"):
            parse_signals(own.signal or next(iter(self._domain.signals)), tuple(self._domain.signals))
        search = own.model_dump(exclude={"settings", "format", "distance"}) | {"optimizer": optimizer}
        return search | ({"distance": self._distance(own.distance, *key, "distance")} if own.distance else {})

    def _distance(self, name: str, *key: str) -> str | Plugin | None:
        if name == "default":
            return None
        with self._at(*key):
            reference = parse_reference(name, self._folder)
            if isinstance(reference, Plugin) and not callable(resolve(reference)):
                raise InputError(f"{name} must be a function of a recording and a play.")
            Fitness({}, resolve(reference))
        return reference
