"""Stored profiles are brought to today's form here, once, as they are loaded."""

from typing import Any


def upgrade_profile(content: dict[str, Any]) -> dict[str, Any]:
    """The content of a profile's file, with the keys that earlier fits did not write."""
    fit, params, intervals = content.get("fit"), content.get("params"), content.get("intervals", {})
    if isinstance(fit, dict) and "params" not in fit and isinstance(params, dict) and isinstance(intervals, dict):
        fitted = {name: _as_fitted(value, intervals.get(name)) for name, value in params.items()}
        content = content | {"fit": fit | {"params": fitted}}
    return content


def _as_fitted(value: Any, interval: Any) -> Any:
    """Every fitted number lay in its interval, so one that does not was edited since."""
    match value, interval:
        case int() | float(), [int() | float() as low, int() | float() as high] if not low <= value <= high:
            return min(max(value, low), high)
    return value
