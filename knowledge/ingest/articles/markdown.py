"""Markdown with the additions of site generators (MDX, Docusaurus, MkDocs, GitBook, Hugo) as plain HTML."""

import re
import tomllib
from collections.abc import Collection, Sequence
from html import escape
from typing import Any

import yaml
from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, list_block
from markdown_it.token import Token

from tierone.knowledge.ingest.articles.anchors import ANCHORED
from tierone.knowledge.ingest.articles.markdown_limits import with_budget
from tierone.knowledge.ingest.limits import OverLimit

_FRONT_MATTER = re.compile(r"\A\s*(---|\+\+\+)[ \t]*\n(.*?)^(?:\1|\.\.\.)[ \t]*$", re.S | re.M)
_CODE = re.compile(
    r"^[ \t>]*(?:[-*+] +|\d+[.)] +)?(?P<fence>`{3,}(?=[^`\n]*$)|~{3,}).*?(?:^[ \t>]*(?P=fence)[`~]*[ \t]*$|\Z)"
    r"|(?<![`\\])(?P<ticks>`+)(?!`)(?:(?!\n\n).){1,2000}?(?<!`)(?P=ticks)(?!`)",
    re.S | re.M,
)
_HELD = re.compile("\x02(\\d+)\x03")
_EXPRESSION = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+\}"
_PROPS = rf"""\s(?:[^<>"'{{]|"[^"]*+"|'[^']*+'|{_EXPRESSION})*+"""
_TAG = re.compile(rf"(?<!\\)<(?P<end>/?)(?P<name>[A-Za-z][\w.-]*+)(?P<props>(?:{_PROPS})?/?)>")
_INDENTED = re.compile(r"(?<=\n\n)(?: {4}|\t).*(?:\n(?: {4}|\t).*)*")
_COMMENTS = {"-->": re.compile(r"(?<!\\)<!--.*?-->", re.S), "*/}": re.compile(r"\{/\*.*?\*/\}", re.S)}
# The parser would look for the end of each as far as the end of the text.
_UNCLOSED = re.compile(r"(?i)(?<!\\)<(?=[!?])(?!!doctype[^<>]*>|\?[^<>]*\?>)")
_UNSEEN = re.compile(
    r"^[ \t]*<(head|script|style)\b[^<>]*>(?:(?!</\1>|\n[ \t]*<\1\b).)*+</\1>|^[ \t]*</?>$"
    r"|^import\s++(?:(?:[\w*, ]|\{[^{}]*\})+\sfrom\s+)?['\"][^'\"\n]+['\"];?[ \t]*$"
    r"|^export (?:const|let|function|default) .*?(?=\n\n\S|\Z)"
    r"|\{[\w.]+\([^{}\n]*\)\}"
    r"|[ ]?(?<!\{)\{(?::[^{}\n]*|[ ]?[#.][A-Za-z][^{}\n]*)\}|^\[\[?(?:TOC|toc|_TOC_)\]\]?$",
    re.S | re.M,
)
_ANCHORED_HEADING = re.compile(rf"^(#{{1,6}} .*?){ANCHORED.pattern}", re.M)
_ADMONITION = re.compile(
    r'^(?P<indent>[ \t]*)(?::{3,} ?|(?:!!!|\?\?\?\+?) (?=[a-z][a-z -]*(?:"|$))|===\+? (?="))'
    r"(?P<kind>[\w-]*)(?P<title>.*)$",
    re.M,
)
_FORMATTING = re.compile(
    r"(?<!\\)<(?:br ?/?>|img |/(?:p|div|span|a|b|i|em|strong|li|td|h\d|summary|kbd|[A-Z][a-z]\w+)>)"
)
_CODE_COMPONENT = re.compile(r"<CodeBlock\b[^<>]*>\s*\{`((?:(?!<CodeBlock\b).)*?)`\}\s*</CodeBlock>", re.S)
_ALERT = re.compile(r"^([ \t]*> ?)\[!(\w+)\][-+]?", re.M)
_MARK = r"\{%(?:(?!%\}).){0,500}%\}|\{\{[<%](?:(?![>%]\}\}).){0,500}[>%]\}\}"
_INLINE_MARK = re.compile(rf"(?:{_MARK}|\{{\{{-? ?(?:site|page|vars|space)?\.[\w.]+[^{{}}\n]{{0,80}}\}}\}})( ?)")
_TEXT_PROPS = re.compile(
    r"""\b(label|title|heading|summary|question|caption|description|text|answer|message|content|plan|tier|version)"""
    r"""=(?:\{ ?)?(?:"([^"]*)"|'([^']*)'|`([^`]*)`)"""
)
_TAB_VALUES = re.compile(r"""\{(?=[^{}]{0,500}+\})(?=[^{}]*label: ?["']([^"']+))[^{}]*value: ?["']([^"']+)[^{}]*\}""")
_SHORTCODE = re.compile(rf"^([ \t]*)({_MARK})[ \t]*$", re.M)
_LABEL = re.compile(r"""\b(?:label|title|summary|question|caption)=(?:"([^"]*)"|'([^']*)')""")
_PICTURE = re.compile("Im(?:a)?ge?|Icon|Video|Screenshot|Figure|Embed|YouTube|Player")
_WIDEST_INDENT, _MOST_SETTINGS = 200, 50_000
_CALLOUTS = {"note", "tip", "info", "warning", "caution", "danger", "important"}
_UNCLOSED_TAGS = {"br", "hr", "img", "p", "li", "wbr"}
_WRAPPERS = {"div", "details", "summary", "section", "center", "figure"}


def front_matter(text: str) -> tuple[dict[str, Any], str]:
    """The settings at the top of a page, in YAML or TOML, and the text after them."""
    match = _FRONT_MATTER.match(text)
    if not match:
        return {}, text
    if len(match[2]) > _MOST_SETTINGS:
        raise OverLimit(f"its front matter is over the limit of {_MOST_SETTINGS:,} characters")
    try:
        settings = tomllib.loads(match[2]) if match[1] == "+++" else yaml.load(match[2], yaml.BaseLoader)
    except (yaml.YAMLError, tomllib.TOMLDecodeError):
        # Such as an unquoted colon in a title, which is no reason to lose the article.
        settings = {key: value.strip("\"' ") for key, value in re.findall(r"(?m)^(\w+) ?[:=](.*)", match[2])}
    if isinstance(settings, dict | None):
        return {key.lower(): value for key, value in (settings or {}).items()}, text[match.end() :]
    return {}, text


def has_additions(text: str) -> bool:
    """Whether text is formatted with more than Markdown. A lone <script> or <meta> is rather a sample to be pasted."""
    if not re.search(r"<|\{[%#]|:::|!!!|\?\?\?|=== |\[!", text):
        return False
    prose = _CODE.sub("code", text)
    is_marked = any(pattern.search(prose) for pattern in (_FORMATTING, _ADMONITION, _ALERT, _SHORTCODE))
    return is_marked or _without_comments(prose) != prose


def to_html(text: str, *, keep_lines: bool = False) -> str:
    """Raises OverLimit if it is nested too deep, or has too many marks."""
    plain, has_indented_code = _standard(text)
    parser = with_budget(MarkdownIt("js-default", {"html": True, "breaks": keep_lines}))
    if not has_indented_code:
        parser.disable("code")
        parser.block.ruler.at("list", _list_at_any_indent, {"alt": ["paragraph", "reference", "blockquote"]})
    parser.add_render_rule("fence", _titled_code)
    env: dict[str, Any] = {}
    tokens = parser.parse(plain, env)
    for token in tokens:
        # Unlike CommonMark, MDX reads the Markdown inside a block of HTML.
        if token.type == "html_block" and "<pre" not in token.content:
            token.content = parser.renderInline(" ".join(token.content.split()), env)
    return str(parser.renderer.render(tokens, parser.options, {}))


def _titled_code(renderer: object, tokens: Sequence[Token], index: int, *unused: object) -> str:
    """A sample's title is often all that tells a request from its response."""
    title = _label(tokens[index].info)
    return f"<p>{escape(_labelled('', title))}</p><pre>{escape(tokens[index].content)}</pre>"


def _list_at_any_indent(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """CommonMark takes an item that is indented by four spaces for more text of the item above."""
    indent, state.listIndent = state.listIndent, -1
    found = list_block(state, start, end, silent)
    state.listIndent = indent
    return found


def _standard(text: str) -> tuple[str, bool]:
    """The text without additions, and whether indented lines in it are code. Code is set aside meanwhile."""
    code: list[str] = []

    def hold(match: re.Match[str]) -> str:
        code.append(match[0])
        return f"\x02{len(code) - 1}\x03"

    text = _CODE_COMPONENT.sub("\n```\n\\1\n```\n", text.replace("\x02", ""))
    prose = _CODE.sub(hold, text)
    # What stands inside components and admonitions is indented without being code.
    has_indented_code = not (_ADMONITION.search(prose) or re.search(r"(?m)^ {0,3}</(?:[A-Z]|div|details)", prose))
    if has_indented_code:
        prose = _INDENTED.sub(lambda lines: lines[0] if _in_list(lines) else hold(lines), prose)
    prose = _ANCHORED_HEADING.sub(r'\1<a id="\2"></a>', prose)
    plain = _without_additions(_UNCLOSED.sub("&lt;", _UNSEEN.sub("", _without_comments(prose))))
    # Indented code may hold backticks that were set aside before it.
    for _ in range(2):
        plain = _HELD.sub(lambda match: code[int(match[1])], plain)
    return plain, has_indented_code


def _without_comments(text: str) -> str:
    """None is looked for past the last end of one, where each search would run to the end of the text."""
    for closing, comment in _COMMENTS.items():
        closed, end, rest = text.rpartition(closing)
        text = comment.sub("", closed + end) + rest
    return text


def _in_list(indented: re.Match[str]) -> bool:
    """Whether indented lines continue a list item, going by the last line before them that is not indented."""
    before = indented.string[max(0, indented.start() - 5000) : indented.start()].split("\n")
    return bool(re.match(r" *(?:[-*+]|\d+[.)])\s", next((x for x in reversed(before) if x[:2].strip()), "")))


def _without_additions(prose: str) -> str:
    prose = _ADMONITION.sub(lambda match: _labelled(match["indent"], _admonition_label(match)), prose)
    prose = _ALERT.sub(lambda match: f"{match[1]}{match[2].capitalize()}:", prose)
    prose = _SHORTCODE.sub(lambda match: _labelled(match[1], _label(match[2])), prose)
    prose = _INLINE_MARK.sub(_words_of_mark, prose)
    labels = {value: f'<TabItem label="{label}">' for label, value in reversed(_TAB_VALUES.findall(prose))}
    prose = re.sub(r'<TabItem value="([^"]*)">', lambda tab: labels.get(tab[1], tab[0]), prose)
    prose = re.sub(r"\{(['\"]) \1\}", " ", prose)
    closed = _closed_tags(prose)
    return _TAG.sub(lambda tag: _plain_tag(tag, closed), prose)


def _words_of_mark(mark: re.Match[str]) -> str:
    """A shortcode leaves its quoted words, or the page that it refers to. A variable leaves nothing."""
    quoted = re.findall(r'(?<![=\w])"([^"]*)"', mark[0])
    is_variable = re.match(r"\{[{%][<%-]? ?(?:param|include|if|unless|assign|site|page|vars|space|\.)", mark[0])
    words = "" if is_variable else " ".join(quoted) or _label(mark[0])
    if link := re.match(r"\{%-? ?link (\S+)", mark[0]):
        words = f"/{link[1]}"
    follows_space = mark.string[mark.start() - 1 : mark.start()] in (" ", "\n", "")
    return words + mark[1] if words or not follows_space else ""


def _text_of_props(props: str) -> tuple[str, str]:
    """Gives a component's label, and the sentences that it shows beside its children."""
    said = {name: "".join(values).strip() for name, *values in _TEXT_PROPS.findall(props)}
    labels = [said[name] for name in ("label", "title", "heading", "summary", "question", "caption") if said.get(name)]
    limits = ", ".join(f"{name}: {said[name]}" for name in ("plan", "tier", "version") if said.get(name))
    texts = [said[name] for name in ("description", "text", "answer", "message", "content") if said.get(name)]
    return " ".join(filter(None, [*labels[:1], limits and f"({limits})"])), escape(" ".join(texts), quote=False)


def _admonition_label(match: re.Match[str]) -> str:
    title = match["title"].strip().removeprefix("[").removesuffix("]") if match["title"][:1] == "[" else match["title"]
    title = title.partition('"')[2] if title.endswith('"') and ":::" not in match[0] else title
    return title.strip(' "') or match["kind"].capitalize()


def _label(props: str) -> str:
    match = _LABEL.search(props)
    return (match[1] or match[2] or "") if match else ""


def _labelled(indent: str, label: str) -> str:
    """A paragraph of its own, whose colon keeps it with what it introduces."""
    return f"\n{indent}{label}{'' if label[-1] in '.:?!' else ':'}\n" if label else ""


def _closed_tags(prose: str) -> set[str]:
    return set(re.findall(r"(?<!\\)</([\w.-]+)\s*>", prose))


def _is_markup(tag: re.Match[str], closed: Collection[str]) -> bool:
    """Tells tags from placeholders such as <your domain>, which nothing closes."""
    name, props = tag["name"], tag["props"].strip()
    return name in closed or name.lower() in _UNCLOSED_TAGS or props.endswith("/") or '="' in props


def _plain_tag(tag: re.Match[str], closed: Collection[str]) -> str:
    if not _is_markup(tag, closed):
        return tag[0] if tag.string[tag.start() - 2 : tag.start()] == "](" else escape(tag[0], quote=False)
    name, props = tag["name"], " ".join(re.sub(rf"[\w-]+={_EXPRESSION}", "", tag["props"]).split())
    before = tag.string[max(tag.start() - _WIDEST_INDENT, 0) : tag.start()].rpartition("\n")[2]
    if name[0].isupper() and not (name.isupper() and name.isalnum() and name != "FAQ"):
        return _component(tag, props, None if before.strip() else before)
    plain = f"<{tag['end']}{name} {props}>".replace(" >", ">")
    # Markdown is only read inside a tag if an empty line follows it.
    return f"{plain}\n\n{before}" if name in _WRAPPERS and not before.strip() else plain


def _component(tag: re.Match[str], props: str, indent: str | None) -> str:
    """What a JSX component leaves behind: its label and its children. `indent` is None within a line."""
    name = tag["name"]
    if name == "Link":
        return "</a>" if tag["end"] else f"<a {props.replace('to=', 'href=', 1)}>"
    label, text = _text_of_props(tag["props"])
    if props.endswith("/"):
        # A bare badge in a line, such as <Required />, is its own text.
        is_badge = indent is None and props == "/" and re.fullmatch("[A-Z][a-z]+", name)
        shown = "" if _PICTURE.search(name) else ": ".join(filter(None, [label, text]))
        return f"({name.lower()})" if is_badge else shown if indent is None or not shown else f"\n{indent}{shown}\n"
    if indent is None or tag["end"]:
        return "" if indent is None else "\n"
    label = label or (name if name.lower() in _CALLOUTS else "")
    if not label and name == "TabItem":
        label = _label(props.replace("value=", "label="))
    return _labelled(indent, label) + f"\n{indent}{text}\n" * bool(text) + f"\n{indent}"
