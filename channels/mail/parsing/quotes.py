"""The writer's new words in a mail. Where a line could be either theirs or history, it is kept."""

import re
from collections.abc import Iterator, Sequence

import quotequail

_LONGEST_INTRO, _WRAPPED_LINES, _HEADER_LINES, _SIGNATURE_LINES = 300, 3, 10, 10
# History that has not begun by this line is not looked for, which bounds the time that a mail can take.
_SEARCHED_LINES = 3_000

_QUOTED = re.compile(r" {0,3}>")
_RULE = re.compile(r"\W*[-_=*]{3,}\W*")
_BANNER = re.compile(r"\W*-{2,} ?\w[\w ]{5,40} ?-{2,}\W*")
_CLOCK = re.compile(r"\d[:.h]\d\d(?!\d)")
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)|\d/\d\d?/\d\d(?!\d)")
_ADDRESS = re.compile(r"(?:[<\[(]|&lt;) ?(?:mailto:)?[^\s<>@]+@[^\s<>@]+")
# The words of mail programs, in the languages that they are most used in.
_WROTE = re.compile(
    r"\b(?:wrote|writes|schrieb|écrit|escribió|escreveu|scritto|schreef|geschreven|skrev|kirjoitti|napisał|napsal"
    r"|írta|scris|yazdı|menulis|написал|пише|έγραψε)|写道|寫道|書きました|작성",
    re.I,
)
_HEADER = re.compile(r"[ *]*(\w[\w -]{0,20}?)[ *]*[:：]")
_FROM = re.compile("from|von|de|da|van|från|fra|od|от|от кого|від|lähettäjä|kimden|发件人|寄件者|差出人|보낸 사람")
_SUBJECT = re.compile(
    "subject|betreff|objet|sujet|asunto|assunto|oggetto|onderwerp|ämne|emne|temat|předmět|тема|aihe|konu|主题|主旨|件名|제목"
)
_SENT = re.compile(
    "sent|gesendet|envoyé|enviado|enviado el|inviato|verzonden|skickat|sendt|wysłano|отправлено|发送时间"
)
_DEVICE = re.compile(
    r"(?:(?:Sent from my|Get Outlook for|Envoyé de(?:puis)? mon|Enviado (?:desde mi|do meu)|Verstuurd vanaf mijn"
    r"|Skickat från min|Sendt fra min|Von meinem(?=.* gesendet)) i?[A-Z][\w-]*"
    r"|Sent from (?:Outlook|(?:Yahoo |Windows )?Mail)|Inviato da iP\w+)"
    r"(?: (?:i?[A-Z0-9][\w-]*|for|on|gesendet|smartphone|phone|device)){0,4}\.?(?: ?[<(]http\S+)?"
)
# A line that was wrapped before the end of an address looks like a quote.
_WRAPPED_ADDRESS = re.compile(r"(<[^\s<>@]{1,64}@[^\s<>@]{1,255}) ?\n(>[\w ()]{0,20}:)$", re.M)
_SPEAKS = re.compile(r"\?(?:\s|$)|^P\.? ?S\b|(?:\b[a-z']+,? ){4}\S+[.!]$")


def new_words(text: str, *, is_reply: bool) -> str:
    """A first mail has no history, so a quote in it that nothing introduces is something the writer is showing."""
    lines = [line.rstrip() for line in _WRAPPED_ADDRESS.sub(r"\1\2", text).split("\n")]
    runs = [_unsigned(run) for run in _own_runs(lines, is_reply)]
    return re.sub(r"\n{3,}", "\n\n", "\n\n".join("\n".join(run) for run in runs)).strip()


def _own_runs(lines: Sequence[str], is_reply: bool) -> Iterator[list[str]]:
    """The stretches between quotes. History that is not marked line by line runs to the end."""
    run: list[str] = []
    has_words = False
    following = _following(lines)
    for number, line in enumerate(lines):
        if number == _SEARCHED_LINES:
            run += _unquoted(lines[number:]) if is_reply else lines[number:]
            break
        if _QUOTED.match(line) and (is_reply := is_reply or _opens_history(lines, number)):
            has_words = has_words or any(map(_is_words, run))
            yield run
            run = []
            continue
        run.append(line)
        is_marked = following[number].lstrip().startswith((">", "|"))
        length = _intro_length(run, is_marked, is_reply)
        if not length and not _opens_headers(lines, number):
            continue
        above = run[: -(length or 1)]
        has_words = has_words or any(map(_is_words, above))
        if length and _QUOTED.match(following[number]):
            run, is_reply = above, True
        elif has_words:
            run = above
            break
        else:
            # With nothing above it, the writer's words may be anywhere in what follows.
            run = (above if length else run) + _unquoted(lines[number + 1 :])
            break
    yield run


def _unquoted(lines: Sequence[str]) -> list[str]:
    return [line for line in lines if not _QUOTED.match(line)]


def _following(lines: Sequence[str]) -> list[str]:
    """For each line, the next that is not blank."""
    found, nearest = [], ""
    for line in reversed(lines):
        found.append(nearest)
        nearest = line or nearest
    return found[::-1]


def _is_words(line: str) -> bool:
    return bool(line) and not _is_divider(line) and not _DEVICE.fullmatch(line)


def _is_divider(line: str) -> bool:
    if len(line) > _LONGEST_INTRO:
        return False
    return bool(line == "--" or _RULE.fullmatch(line) or _is_banner(line))


def _is_banner(line: str) -> bool:
    """Such as `-----Original Message-----`."""
    line = line.strip(" *")
    return line.startswith("--") and bool(_BANNER.fullmatch(line)) and _is_known(line)


def _is_known(intro: str) -> bool:
    return len(quotequail.quote(intro)) > 1


def _opens_history(lines: Sequence[str], number: int) -> bool:
    """Some programs put the line that introduces a quote inside it."""
    inner = [line.lstrip("> ") for line in lines[number : number + _HEADER_LINES]]
    return bool(_intro_length(inner[:1], True, True) or _opens_headers(inner, 0))


def _intro_length(run: Sequence[str], is_marked: bool, is_reply: bool) -> int:
    """How many of the last lines say who wrote what follows, such as `On Monday, Ann wrote:`."""
    last = run[-1]
    if len(last) > _LONGEST_INTRO or not last.endswith((":", "：", "--", "-*", ">")):
        return 0
    if _is_banner(last):
        return 1
    best, length = 0, 0
    for count in range(1, min(len(run), _WRAPPED_LINES) + 1):
        intro = " ".join(line.strip() for line in run[-count:])
        if len(intro) > _LONGEST_INTRO or not run[-count]:
            break
        if count > 1 and not _could_start_intro(run[-count]):
            continue
        if (signs := _signs_of_intro(intro, is_marked, is_reply)) > best:
            best, length = signs, count
        if best and (_is_known(intro) or (_ADDRESS.search(intro) and _YEAR.search(intro))):
            break
    return length


def _could_start_intro(line: str) -> bool:
    return bool(line.endswith("<") or _ADDRESS.search(line) or (_CLOCK.search(line) and _YEAR.search(line)))


def _signs_of_intro(intro: str, is_marked: bool, is_reply: bool) -> int:
    """Zero where there are too few to be sure."""
    address, clock, year, wrote = (bool(shape.search(intro)) for shape in (_ADDRESS, _CLOCK, _YEAR, _WROTE))
    signs = address + clock + year + wrote
    if intro.endswith(">") and not (address and year and is_marked):
        return 0
    if is_marked:
        return max(signs, 1) if signs > 1 or (wrote and is_reply) or _is_known(intro) else 0
    return signs if (address and (wrote or signs > 2)) or (is_reply and wrote and signs > 2) else 0


def _opens_headers(lines: Sequence[str], number: int) -> bool:
    """Whether `From:`, `Sent:` and `Subject:` lines start here, in any order, as Outlook writes them."""
    if not _HEADER.match(lines[number]):
        return False
    block = [line for line in lines[number : number + _HEADER_LINES] if line]
    names = [found[1].casefold() for line in block if (found := _HEADER.match(line))]
    is_mail = any(map(_FROM.fullmatch, names)) and any(_SUBJECT.fullmatch(one) or _SENT.fullmatch(one) for one in names)
    if len(names) < 3 or not is_mail:
        return False
    is_solid = all(map(_HEADER.match, lines[number : number + 3]))
    return bool(_FROM.fullmatch(names[0]) or (is_solid and (names[0] == "date" or _SUBJECT.fullmatch(names[0]))))


def _unsigned(run: list[str]) -> list[str]:
    """Without a signature under `--`, a device's own line, or the dividers before a quote."""
    filled = [number for number, line in enumerate(run) if line][-_SIGNATURE_LINES - 1 :]
    for number in filled:
        if run[number] == "--" and not any(_SPEAKS.search(line[:_LONGEST_INTRO]) for line in run[number + 1 :]):
            run = run[:number]
            break
    for _ in range(min(len(run), _SEARCHED_LINES)):
        if _is_words(run[-1].strip()):
            break
        run.pop()
    return run
