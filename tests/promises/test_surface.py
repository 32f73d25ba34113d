"""A program that was written against a release keeps working."""

import dataclasses

import pytest

import bclone

from . import surface


def assert_kept(section, now, wanted=lambda name: True):
    releases = [{name: traits for name, traits in each.items() if wanted(name)} for each in surface.promised(section)]
    assert any(releases)
    broken = dict.fromkeys(problem for before in releases for problem in surface.broken_promises(before, now))
    assert not broken, "\n".join(["A release promised otherwise:", *broken])


def test_the_python_api():
    assert_kept("api", surface.python_api())


def test_commands_with_their_arguments_and_options():
    assert_kept("commands", surface.command_line())


def test_built_in_names_and_extras(cli):
    assert_kept("names", surface.names(cli))


def test_the_routes_of_the_studio(cli):
    assert_kept("routes", surface.routes(cli))


@pytest.mark.parametrize("case", [name for name in surface.promised("json")[-1] if " > " not in name])
def test_json_keys(case, cli):
    assert_kept("json", surface.json_keys(case, cli), lambda name: name.partition(" > ")[0] == case)


def test_every_promised_command_has_its_keys_checked():
    commands = {name.partition(" > ")[0] for name in surface.promised("commands")[-1]}
    assert commands <= surface.promised("json")[-1].keys()


@pytest.mark.parametrize(
    ("section", "name"),
    [
        ("api", "fit"),
        ("api", "fit > earlier"),
        ("api", "Profile > verdict > grade"),
        ("commands", "fit > --budget"),
        ("commands", "evaluate > argument 2"),
        ("json", "fit > checks > engine_gap"),
        ("names", "optimizer ga"),
        ("routes", "DELETE /api/players/{}"),
        ("routes", "WEBSOCKET /api/play"),
    ],
)
def test_the_guard_names_what_is_removed_and_lets_additions_pass(section, name):
    whole = surface.promised(section)[0]
    doctored = {key: traits for key, traits in whole.items() if key != name}
    with pytest.raises(AssertionError, match="promised otherwise") as failure:
        assert_kept(section, doctored)
    assert f"{name} is gone" in str(failure.value)
    assert surface.broken_promises(whole, whole | {f"{name} > new": []}) == []


@pytest.mark.parametrize(
    ("changed", "problems"),
    [
        (lambda a, b=1, *, c=2: None, []),
        (lambda a=0, b=1, c=2, d=3, *, e=4: None, []),
        (lambda a, b=1: None, ["f > c is gone"]),
        (lambda a, b, *, c=2: None, ["f > b is now required"]),
        (lambda a, b=1, *, c=2, d: None, ["f > d is now required"]),
        (lambda a, d=0, b=1, *, c=2: None, ["f > b is no longer 'at position 1'"]),
        (lambda a, *, b=1, c=2: None, ["f > b is no longer 'at position 1'"]),
        (lambda a, /, b=1, *, c=2: None, ["f > a is no longer 'by name'"]),
    ],
)
def test_the_guard_tells_which_changes_of_a_signature_break_calls(changed, problems):
    before = surface.describe_function("f", lambda a, b=1, *, c=2: None)
    assert surface.broken_promises(before, surface.describe_function("f", changed)) == problems


def test_members_may_move_to_a_base_class():
    moved = dataclasses.make_dataclass("Outlook", [], bases=(bclone.Outlook,), frozen=True)
    before = surface.describe_class("Outlook", bclone.Outlook)
    assert {"Outlook > win_rate", "Outlook > summary"} <= before.keys()
    assert surface.broken_promises(before, surface.describe_class("Outlook", moved)) == []
