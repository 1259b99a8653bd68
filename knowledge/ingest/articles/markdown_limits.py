"""A bound on the work of parsing Markdown, where a few characters can stand for many cells, links or levels."""

from dataclasses import dataclass

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from tierone.knowledge.ingest.limits import MAX_NESTING, MAX_TEXT, TOO_DEEP, TOO_LONG, OverLimit

# In steps of the parser. A token is also kept, and so costs several.
_STEPS, _TOKEN = 600_000, 6
_TOO_INTRICATE = "it has too many lines, cells or marks of Markdown; split it"


def with_budget(parser: MarkdownIt) -> MarkdownIt:
    """Makes it raise OverLimit. Calls that are given one `env` share a budget."""
    parser.core.ruler.before("block", "count_blocks", _count_blocks)
    parser.core.ruler.before("inline", "count_spans", _count_spans)
    parser.core.ruler.after("inline", "count_addresses", _count_addresses)
    parser.block.ruler.before("table", "step", _step, {"alt": ["paragraph", "reference", "blockquote"]})
    parser.inline.ruler.before("text", "step", _step)
    skip = parser.inline.skipToken

    def counted_skip(state: StateInline) -> None:
        """The search for a link's closing bracket runs no rule where it has been before."""
        _step(state)
        skip(state)

    parser.inline.skipToken = counted_skip  # type: ignore[method-assign]
    return parser


@dataclass
class _Budget:
    steps: int = _STEPS
    addresses: int = MAX_TEXT

    def spend(self, steps: int) -> None:
        self.steps -= steps
        if self.steps < 0:
            raise OverLimit(_TOO_INTRICATE)


class _Tokens(list[Token]):
    def __init__(self, budget: _Budget) -> None:
        super().__init__()
        self._budget = budget

    def append(self, token: Token) -> None:
        if token.level >= MAX_NESTING - 1:
            raise OverLimit(TOO_DEEP)
        self._budget.spend(_TOKEN)
        super().append(token)


def _count_blocks(state: StateCore) -> None:
    budget = state.env.setdefault("budget", _Budget())
    budget.spend(state.src.count("\n"))
    state.tokens = _Tokens(budget)


def _count_spans(state: StateCore) -> None:
    for token in state.tokens:
        if token.type == "inline":
            token.children = _Tokens(state.env["budget"])


def _count_addresses(state: StateCore) -> None:
    """A reference repeats its address wherever it is used. Emphasis has its depth only by now."""
    budget = state.env["budget"]
    for span in (span for token in state.tokens for span in token.children or ()):
        budget.addresses -= sum(len(str(value)) for value in span.attrs.values())
        if budget.addresses < 0 or span.level >= MAX_NESTING:
            raise OverLimit(TOO_LONG if budget.addresses < 0 else TOO_DEEP)


def _step(state: StateBlock | StateInline, *unused: object) -> bool:
    state.env["budget"].spend(1)
    return False
