"""The stages and the edges between them."""

from typing import Any

from langgraph.graph import END, START, StateGraph

from tierone.domain.conversation.turn import Turn
from tierone.domain.policy.routing import respond_or_escalate, route
from tierone.graph.state import Input, Stage, State, as_node
from tierone.nodes.acknowledge import acknowledge
from tierone.nodes.check_confidence import check_confidence
from tierone.nodes.clarify import clarify
from tierone.nodes.classify import classify
from tierone.nodes.escalate import escalate
from tierone.nodes.handlers import HANDLERS
from tierone.nodes.learn import learn
from tierone.nodes.recall import recall
from tierone.nodes.record import record
from tierone.nodes.respond import respond
from tierone.nodes.services import Services


def build_graph(services: Services) -> StateGraph[Any, Any, Any, Any]:
    rules = services.settings

    def message_or_lesson(state: Any) -> str:
        return "learn" if state.get("learn_from") else "recall"

    def after_classify(state: Any) -> str:
        return route(Turn.model_validate(state), rules)

    def after_check(state: Any) -> str:
        return respond_or_escalate(Turn.model_validate(state), rules)

    graph: StateGraph[Any, Any, Any, Any] = StateGraph(State, input_schema=Input)
    stages: list[Stage] = [recall, classify, check_confidence, respond, escalate, acknowledge, clarify, record, learn]
    for name, stage in ({stage.__name__: stage for stage in stages} | HANDLERS).items():
        graph.add_node(name, as_node(name, stage, services))

    graph.add_conditional_edges(START, message_or_lesson, ["recall", "learn"])
    graph.add_edge("recall", "classify")
    graph.add_conditional_edges("classify", after_classify, [*HANDLERS, "escalate", "acknowledge", "clarify"])
    for handler in HANDLERS:
        graph.add_edge(handler, "check_confidence")
    graph.add_conditional_edges("check_confidence", after_check, ["respond", "escalate"])
    for outcome in ("respond", "escalate", "acknowledge", "clarify"):
        graph.add_edge(outcome, "record")
    graph.add_edge("record", END)
    graph.add_edge("learn", END)
    return graph
