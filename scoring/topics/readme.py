"""Sorts a README's text into what the project says of itself and what it needs in order to run.

A Markdown parser would take several times the classifier's whole budget, so this goes by lines. It also
has to read plain text, reStructuredText and READMEs that an export flattened onto one line.
"""

import re
from dataclasses import dataclass

_LONGEST = 20_000
_OPENING = 500
_PLAIN_LEVEL = 7  # a title without "#" is ended by any other title

# Every repeat is bounded or stops at its own opening mark, so no text makes these slow.
_HIDDEN = re.compile(r"<!--.*?(?:-->|\Z)|<(script|style)\b.*?(?:</\1>|\Z)", re.DOTALL)
_CODE = re.compile(r"```.*?(?:```|\Z)|~~~.*?(?:~~~|\Z)|<pre\b.*?(?:</pre>|\Z)", re.DOTALL)
_UNDERLINE = re.compile(r"\n(?:={3,}|-{3,}|~{4,}|\^{3,})[ \t]*(?=\n)")
_IMAGE = re.compile(r"!\[[^\[\]]{0,300}\]")
_ADDRESS = re.compile(r"\]\([^()\s]{0,500}\)|https?://[^\s<>)]*")
_HTML_TITLE = re.compile(r"<h([1-6])\b[^<>]{0,200}>\s{0,20}")
_HTML = re.compile(r"</?[a-zA-Z][^<>]{0,1000}>|&[a-z]{2,6};")
_INLINE_TITLE = re.compile(r" (?=#{2,6} )")
_TITLE = re.compile(r"(#{1,6}) (.*)")
_NOT_PROSE = re.compile(
    r"\.\. |:\w{1,20}:|\[[^\[\]]{1,100}\]:|[$>] ?[$>a-z]"
    r"|(?:sudo|pip3?|uv|conda|apt|apt-get|brew|npm|npx|cargo|git|docker|cd|export|python3?|cmake|curl|wget) "
)
_SETUP_TITLE = re.compile(
    r"install|requirement|prerequisite|dependenc|set ?up|^build(?:ing)?(?:$| from| and| instr| with| on)"
    r"|^compil(?:e|ing|ation)\b|docker|environment$|troubleshoot|faq|known issue|安装|环境|依赖"
)
_ASIDE_TITLE = re.compile(
    r"licen[cs]e|citation|citing|acknowledg|contribut|sponsor|credits|thanks|related|see also|alternatives"
    r"|references$|star history|contents$|致谢|引用"
)
_SETUP_WORDS = re.compile(
    r"\b(?:requires?|required|install\w{0,5}|make sure|you(?:'ll| will)? need|tested (?:on|with))\b"
)


@dataclass(frozen=True, slots=True)
class Readme:
    """Lower-case text without badges, addresses and HTML, a paragraph a line."""

    opening: str
    body: str
    setup: str
    code: str


def read_readme(markdown: str) -> Readme:
    text = _HIDDEN.sub(" ", markdown[:_LONGEST].lower().replace("\r\n", "\n"))
    text = _ADDRESS.sub("]", _IMAGE.sub("", _UNDERLINE.sub("\n", text)))
    code = _CODE.findall(text)
    text = _HTML_TITLE.sub(lambda title: f"\n{'#' * int(title[1])} ", _CODE.sub("\n\n", text))
    text = _INLINE_TITLE.sub("\n", _HTML.sub(" ", text))

    prose: list[str] = []
    setup: list[str] = []
    section, section_level = prose, 0
    for level, line in _paragraphs(text, code):
        if level and (section is prose or level <= section_level):
            # In a flattened README, a title runs on into its section.
            title = line if len(line) < 60 else " ".join(line.split()[:2])
            title = title.strip("*: ")
            # The first title is the project's name, whatever words are in it.
            if prose and _SETUP_TITLE.search(title):
                section = setup
            elif prose and _ASIDE_TITLE.search(title):
                section = []
            else:
                section = prose
            section_level = level
        if section is prose and _SETUP_WORDS.search(line):
            for sentence in line.split(". "):
                (setup if _SETUP_WORDS.search(sentence) else prose).append(sentence)
        else:
            section.append(line)

    text = "\n".join(prose)
    end = re.compile(r"\. |[\n。]").search(text, _OPENING, 2 * _OPENING)
    cut = end.end() if end else 2 * _OPENING
    return Readme(text[:cut], text[cut:], "\n".join(setup), "\n".join(code))


def _paragraphs(text: str, code: list[str]) -> list[tuple[int, str]]:
    """Each title, list item and paragraph, with its level if it is a title. Commands go to `code`."""
    found: list[tuple[int, str]] = []
    for block in text.split("\n\n"):
        lines = block.strip("\n").split("\n")
        joinable = False
        for raw in lines:
            line = raw.strip()
            if len(line) < 3 and line.isascii():
                joinable = False
            elif title := _TITLE.match(line):
                found.append((len(title[1]), title[2]))
                joinable = False
            elif _NOT_PROSE.match(line) and line[:2] != "> ":
                code.append(line)
            elif joinable and line[0].isalpha() and len(found[-1][1]) < 1000:
                found[-1] = (0, f"{found[-1][1]} {line}")
            elif line.strip("[] "):
                alone = len(lines) == 1 and len(line) < 40 and line[0].isalpha() and line[-1].isalpha()
                found.append((_PLAIN_LEVEL if alone else 0, line))
                joinable = True
    return found
