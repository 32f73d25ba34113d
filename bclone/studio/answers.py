"""The one way out for what the studio tells a page, so that no message brings advice for the command line."""

from typing import Any

from fastapi.responses import JSONResponse

from bclone.core.display.page_text import for_a_page

#: The keys that hold bclone's messages. What users typed is under others, and is never touched.
_MESSAGES = {"problem", "problems", "sentences", "shortfall", "warnings"}
NO_REASON_LEFT = "The studio cannot use this as it is."


class Answer(JSONResponse):
    def render(self, content: Any) -> bytes:
        return super().render(with_page_text(content))


def with_page_text(content: Any, is_message: bool = False) -> Any:
    """The same JSON, with each message in it worded for a page."""
    if isinstance(content, dict):
        return {key: with_page_text(value, key in _MESSAGES) for key, value in content.items()}
    if isinstance(content, list):
        kept = (each for each in content if not (is_message and isinstance(each, str)) or for_a_page(each))
        return [with_page_text(each, is_message) for each in kept]
    if is_message and isinstance(content, str) and content:
        return for_a_page(content) or NO_REASON_LEFT
    return content
