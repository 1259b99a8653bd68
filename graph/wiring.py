"""The stages and the edges between them."""

from collections.abc import Callable
from itertools import pairwise

from langgraph.graph import END, START, StateGraph

from tierone.domain.conversation.turn import Recalled, Turn
from tierone.domain.policy.routing import after_proposal, ending_for, next_question, route
from tierone.domain.settings.rule_settings import Rules
from tierone.graph.state import Input, as_node
from tierone.nodes.acknowledge import acknowledge
from tierone.nodes.check_confidence import check_confidence
from tierone.nodes.clarify import clarify
from tierone.nodes.classify import classify
from tierone.nodes.draft import draft
from tierone.nodes.escalate import escalate
from tierone.nodes.handlers import HANDLERS
from tierone.nodes.learn import LearnRequest, learn
from tierone.nodes.offer import offer
from tierone.nodes.pick import pick
from tierone.nodes.place import place
from tierone.nodes.propose_action import propose_action
from tierone.nodes.recall import Arrival, recall
from tierone.nodes.record import record
from tierone.nodes.rerank import rerank
from tierone.nodes.respond import respond
from tierone.nodes.retrieve import retrieve
from tierone.nodes.services import Services
from tierone.nodes.split import split
from tierone.nodes.state import State

ENDINGS = ["respond", "offer", "escalate", "acknowledge", "clarify"]


def build_graph(services: Services) -> StateGraph[State, None, Input, State]:
    def message_or_lesson(state: Input) -> str:
        return "learn" if state.get("learn_from") else "recall"

    def by(rule: Callable[[Turn, Rules], str]) -> Callable[[State], str]:
        return lambda state: rule(Turn.model_validate(state), services.settings)

    graph = StateGraph(State, input_schema=Input)
    graph.add_node("recall", as_node("recall", recall, Arrival, services), input_schema=Input)
    graph.add_node("learn", as_node("learn", learn, LearnRequest, services), input_schema=Input)
    graph.add_node("classify", as_node("classify", classify, Recalled, services))
    stages = [
        split,
        place,
        retrieve,
        rerank,
        draft,
        check_confidence,
        pick,
        propose_action,
        respond,
        offer,
        escalate,
        acknowledge,
        clarify,
        record,
    ]
    for name, stage in ({stage.__name__: stage for stage in stages} | HANDLERS).items():
        graph.add_node(name, as_node(name, stage, Turn, services))

    graph.add_conditional_edges(START, message_or_lesson, ["recall", "learn"])
    for step in pairwise(["recall", "classify", "split", "place"]):
        graph.add_edge(*step)
    graph.add_conditional_edges(
        "place", by(route), [*HANDLERS, "pick", "propose_action", "offer", "escalate", "acknowledge", "clarify"]
    )
    for handler in HANDLERS:
        graph.add_edge(handler, "retrieve")
    for step in pairwise(["retrieve", "rerank", "draft", "check_confidence"]):
        graph.add_edge(*step)
    graph.add_conditional_edges("check_confidence", by(ending_for), ["respond", "offer", "propose_action", "escalate"])
    graph.add_conditional_edges("propose_action", by(after_proposal), ["escalate", "acknowledge", "place", "record"])
    graph.add_conditional_edges("pick", by(ending_for), ["respond", "escalate"])
    for ending in ENDINGS:
        graph.add_conditional_edges(ending, by(next_question), ["place", "record"])
    graph.add_edge("record", END)
    graph.add_edge("learn", END)
    return graph
