"""Domains by name. Built-in and outside ones alike are entry points in the group `bclone.domains`."""

from collections.abc import Sequence
from importlib.metadata import entry_points

from bclone.domains.domain import Domain
from bclone.traces.errors import InputError, check_version, unknown
from bclone.traces.trace import DEFAULT_DOMAIN, Trace

_loaded: dict[str, Domain] = {}


def register_domain(domain: Domain) -> None:
    """Make a domain known in this process, for a script that has no package of its own."""
    _loaded[domain.name] = domain


def domain_names() -> list[str]:
    return sorted({*_loaded, *entry_points(group="bclone.domains").names})


def get_domain(domain: str | Domain | None = None) -> Domain:
    if isinstance(domain, Domain):
        return domain
    name = domain or DEFAULT_DOMAIN
    if name not in _loaded:
        if name not in domain_names():
            raise unknown("domain", name, domain_names())
        _loaded[name] = entry_points(group="bclone.domains")[name].load()()
    return _loaded[name]


def domain_of(traces: Sequence[Trace], asked: str | Domain | None = None) -> Domain:
    """The one domain that the traces and the caller agree on."""
    labelled = next((trace for trace in traces if trace.meta.get("domain")), None)
    try:
        domain = get_domain(asked or (labelled.meta["domain"] if labelled else None))
    except InputError as error:
        raise (error if asked or not labelled else labelled.error(error.problem)) from None
    for trace in traces:
        if (name := trace.meta.get("domain") or domain.name) != domain.name:
            raise trace.error(f"this is a recording of '{name}', and '{domain.name}' is needed here.")
        file = trace.source.path if trace.source else None
        check_version(f"version of the {domain.name} rules", trace.meta.get("rules", 1), domain.rules, file)
    return domain
