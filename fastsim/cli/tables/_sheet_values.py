"""A sheet's cells on their way to another workbook, as JSON, since a column may mix types.

JSON has no times, so a time is its text with a space after the closing quote. No value that was
read from a JSON file ends so, and to every other format it is plain text.
"""

from __future__ import annotations

import datetime
import json
import re
from typing import Any

_TIMES = (datetime.date, datetime.time, datetime.timedelta)
_DURATION = re.compile(r"(?:(-?\d+) days?, )?(\d+):(\d+):([\d.]+)")


def cell_as_json(value: Any, text: str) -> str:
    if isinstance(value, _TIMES):
        return json.dumps(text) + " "
    return json.dumps(value if isinstance(value, (int, float)) else text)


def is_time(written: str) -> bool:
    return written.endswith('" ')


def time_of(text: str) -> datetime.date | datetime.time | datetime.timedelta:
    """The reverse of `str`. A duration of 10 to 24 hours comes back as that time of day."""
    if not (duration := _DURATION.fullmatch(text)):
        return (datetime.datetime if " " in text else datetime.date).fromisoformat(text)
    if duration[1] is None and len(duration[2]) == 2:
        return datetime.time.fromisoformat(text)
    days, hours, minutes, seconds = map(float, duration.groups("0"))
    return datetime.timedelta(days=days, hours=hours, minutes=minutes, seconds=seconds)
