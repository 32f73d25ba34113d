"""A fit's result, for a person to read."""

from collections import defaultdict
from collections.abc import Sequence

from bclone.cli.output import print_table, say, span
from bclone.controllers.agent import Agent
from bclone.controllers.parameters import Params
from bclone.core.clones.profile import ModelCheck, Profile
from bclone.core.clones.resolving import find_clone


def describe_fit(profile: Profile) -> None:
    assert profile.fit
    assert profile.checks
    domain, agent, best = find_clone(profile).best(profile.agent)
    runs, checks = len(profile.fit.traces), profile.checks
    models = "' and '".join(profile.models)
    whose = " of a simulated player" if profile.simulated else ""
    say(f"Fitted '{models}' to {runs} run{'s' * (runs > 1)}{whose} in {profile.evaluations:,} evaluations.\n")
    if profile.portrait:
        say(" ".join(profile.portrait) + "\n")
    if profile.why_no_values:
        say(f"{profile.why_no_values} --agent {profile.agent} fits that model alone.")
    else:
        _parameters(profile, agent, best)
        _doubts(profile)
        if profile.reading:
            say(f"\n{profile.reading.text}")
    others = f"from {checks.start_error:.4f}; '{profile.agent}' at its defaults {checks.default_error:.4f}"
    say(f"\nWhole-run error on these runs: {profile.error:.4f} ({others}).")
    if agent.random:
        say("That need not fall: a clone that varies as its player does lies as far off as their own repeat.")
    if len(domain.engines) > 1:
        say(f"Checked on the {checks.engine} engine: its runs lie {checks.engine_gap:.1g} from those of the search.")
    if profile.fit.failures:
        say(f"{profile.fit.failures} simulations failed, and were ranked last.")
    for name in profile.fit.settings.get("vary", []) if profile.verdict else []:
        if any(agent.space[free].varies == name for free in profile.free):
            say(f"{name} differs between stretches of a level: the left-out runs improved by it.")
        else:
            say(f"{name} is the same on every stretch: varying it did not clearly improve the left-out runs.")
    if len(profile.models) > 1:
        say(f"\nThe clone mixes {' and '.join(f'{name} ({weight:.0%})' for name, weight in profile.models.items())}.")
    describe_checks(profile.model_checks)
    if profile.verdict:
        say(f"\n{profile.verdict.text}")
        rival = next(
            (each.name for each in domain.agents.values() if each.random and each.name not in profile.models), None
        )
        if rival and profile.verdict.grade == "poor":
            say(f"Another agent may suit this player better: --agent {rival}.")
    if profile.drift:
        say(profile.drift.text + ("" if profile.fit.settings.get("recent") else " --recent 3 favours the last runs."))
    for finding in profile.further_findings:
        say(finding)
    for warning in profile.warnings:
        say(f"Warning: {warning}")


def describe_checks(checks: Sequence[ModelCheck]) -> None:
    rows = [
        (
            check.meaning,
            check.observed,
            span((check.low, check.high)),
            check.unit,
            "alike" if check.passed else "DIFFERS",
        )
        for check in checks
    ]
    if rows:
        say()
        print_table(("check", "player", "clone's range", "unit", ""), rows)


def _parameters(profile: Profile, agent: Agent, best: Params) -> None:
    rows = []
    for name in profile.free:
        if name not in profile.undetermined:
            entry = agent.space[name]
            interval = profile.intervals.get(name) if entry.kind in ("real", "integer") else None
            rows.append((name, best[name], span(interval), entry.unit, entry.meaning))
    rows += [(name, c.value, span(c.interval), c.unit, c.meaning) for name, c in profile.combinations.items()]
    if rows:
        print_table(("parameter", "value", "90% interval", "unit", "meaning"), rows)


def _doubts(profile: Profile) -> None:
    by_advice = defaultdict(list)
    for name, doubt in profile.doubts.items():
        by_advice[doubt.advice].append(f"  {name}: {doubt.why}")
    if by_advice:
        say("\nUndetermined by these runs, so read nothing into their values:")
    for advice, lines in by_advice.items():
        say("\n".join(lines) + f"\n    -> {advice[0].upper()}{advice[1:]}.")
