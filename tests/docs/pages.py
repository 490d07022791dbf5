"""Turns a page of the manual into one script that runs its examples, line for line.

Python blocks run as they stand. Of `sh` blocks, the lines that call fastsim or a script in
examples/ run in bash. A comment on the line before a block can hold it back:
`<!-- needs: MODULE ... -->` where one is not installed, or `<!-- not run: REASON -->`.

A comment that is a number or a list of them, after a one-line expression, is checked: the value
must round to it. Words may follow after a comma or a colon.
"""

import ast
import importlib.util
import os
import re
import textwrap

BLOCK = re.compile(
    r"(?:^ *<!-- (?P<rule>needs|not run): (?P<detail>[^\n]*?) *-->\s*)?"
    r"^ *```(?P<language>\w*)\n(?P<code>.*?)^ *```$",
    re.MULTILINE | re.DOTALL,
)
OURS = re.compile(r"(^|[|;&] *)(\w+=\S* +)*((python -m )?fastsim( |$)|python examples/)")
FIGURE = re.compile(r"(?P<code>\S.*?)  # (?P<figure>-?[\d.]*\d|\[[-\d.,\[\] ]*\])([,:] \D.*)?")


def script_of(page):
    lines = [""] * (page.count("\n") + 1)
    for block in BLOCK.finditer(page):
        if block["rule"] == "not run" or not all(map(is_at_hand, (block["detail"] or "").split())):
            continue
        code = textwrap.dedent(block["code"]).splitlines()
        first = page.count("\n", 0, block.start("code"))
        if block["language"] == "python":
            lines[first : first + len(code)] = map(with_figure_checked, code)
        elif block["language"] in ("sh", "bash", "shell"):
            lines[first : first + len(code)] = shell_calls(code)
    return "\n".join(lines)


def with_figure_checked(line):
    if not (found := FIGURE.fullmatch(line)):
        return line
    try:
        ast.parse(found["code"], mode="eval")
    except SyntaxError:  # a statement, or a part of one
        return line
    code = re.sub(r"^print(?=\()", "", found["code"])
    return f"__import__('figures').check({code}, {found['figure']!r})"


def is_at_hand(module):
    return os.environ.get("FASTSIM_NO_SKIP") or importlib.util.find_spec(module)


def shell_calls(lines):
    command = ""
    for line in lines:
        command += line.removesuffix("\\")
        if line.endswith("\\") or not OURS.search(command):
            yield ""
        else:
            arguments = ["bash", "-o", "pipefail", "-ec", command]
            yield f"__import__('subprocess').check_call({arguments!r})"
        if not line.endswith("\\"):
            command = ""
