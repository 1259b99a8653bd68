"""Groq's chat endpoint on loopback, keeping to its documented contract.

    with StandIn(delay=1) as groq:                      # answers any request plausibly
        Desk(Settings(**groq.settings))
    with StandIn([classify(), draft("Yes."), evaluate()]) as groq:   # answers these, in this order

With a script, an unexpected call or an unused step fails when the block ends. So does, in either mode, a request that
Groq would refuse as malformed.
"""

import json
import threading
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

KEY = "gsk_stand_in"
MODELS = ("openai/gpt-oss-120b", "openai/gpt-oss-20b", "qwen/thinks-aloud")

# Each kind of request is known by a field that only its schema has.
_KINDS = {
    "questions": "classify",
    "can_answer": "draft",
    "claims_action": "evaluate",
    "wants": "note",
    "summary": "summarise",
    "ok": "probe",
}
_LONGEST_HANG = 120


@dataclass
class Step:
    kind: str
    fields: dict = field(default_factory=dict)
    """These replace those of the plausible answer. A function is given the request's data."""
    content: str | None = None
    """The model's whole reply, where `{json}` stands for the plausible answer."""
    finish_reason: str = "stop"
    status: int = 200
    body: object = None
    """The whole HTTP body."""
    headers: dict = field(default_factory=dict)
    stall: str | None = None
    """`hang`, `trickle` or `drop`."""


@dataclass
class Call:
    kind: str
    body: dict
    answer: str = ""

    @property
    def data(self):
        return json.loads(self.body["messages"][-1]["content"])

    @property
    def sent(self):
        """All that the model reads."""
        return "\n".join(
            [*(one["content"] for one in self.body["messages"]), json.dumps(self.body.get("response_format"))]
        )


def classify(category="faq", **fields):
    return Step("classify", {"category": category, **fields})


def draft(reply=None, **fields):
    return Step("draft", fields if reply is None else {"reply": reply, **fields})


def quoting(words):
    """The quotation of these words, from the section that has them."""
    return lambda data: [{"section": name, "words": words} for name, text in data["sections"].items() if words in text][
        :1
    ]


def evaluate(**fields):
    return Step("evaluate", fields)


def note(**fields):
    return Step("note", fields)


def error(kind, status, code=None, *, retry_after=None, message="The request failed."):
    body = {"error": {"message": message, "type": "invalid_request_error", "code": code}}
    return Step(kind, status=status, body=body, headers={} if retry_after is None else {"retry-after": retry_after})


class StandIn:
    path = "/openai/v1/chat/completions"

    def __init__(self, script=None, *, delay=0.0):
        self.script, self.delay = None if script is None else deque(script), delay
        self.calls, self.faults = [], []
        self.closing = threading.Event()
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.stand_in = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        self.settings = {"groq_api_key": KEY, "groq_api_base": self.url}

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, failure, *_):
        self.closing.set()
        self._server.shutdown()
        self._server.server_close()
        if not failure:
            assert not self.faults, self.faults
            assert not self.script, f"unused steps: {[step.kind for step in self.script]}"

    def expect(self, *steps):
        self.script = deque([*(self.script or []), *steps])

    @property
    def kinds(self):
        return [call.kind for call in self.calls]

    def step_for(self, call, authorization):
        self.calls.append(call)
        if authorization != f"Bearer {KEY}":
            return error(call.kind, 401, "invalid_api_key")
        if call.body["model"] not in MODELS:
            return error(call.kind, 404, "model_not_found")
        if breach := _breach(call.body):
            self.faults.append(breach)
            return error(call.kind, 400, message=breach)
        return self._scripted(call)

    def _scripted(self, call):
        if self.script is None:
            return Step(call.kind)
        if self.script and self.script[0].kind == call.kind:
            return self.script.popleft()
        self.faults.append(f"unexpected call: {call.kind}")
        return error(call.kind, 400)


class Compatible(StandIn):
    """Another OpenAI-compatible server, which takes only these kinds of `response_format`."""

    path = "/v1/chat/completions"

    def __init__(self, script=None, *, forms=("json_schema", "json_object"), key=None):
        super().__init__(script)
        self.forms, self.key, self.keys_seen = forms, key, set()
        self.settings = {"model_url": f"{self.url}/v1", "model": "own-model"}

    def step_for(self, call, authorization):
        self.calls.append(call)
        self.keys_seen.add(authorization)
        if self.key and authorization != f"Bearer {self.key}":
            return error(call.kind, 401, "invalid_api_key")
        if call.body["model"] != "own-model":
            return error(call.kind, 404, "model_not_found")
        if unknown := set(call.body) & {"reasoning_format", "reasoning_effort"}:
            return error(call.kind, 400, message=f"Unrecognized request argument: {unknown}")
        if "response_format" in call.body and call.body["response_format"]["type"] not in self.forms:
            return error(call.kind, 400, message="This response_format is not supported.")
        return self._scripted(call)


class _Server(ThreadingHTTPServer):
    request_queue_size = 256


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        stand_in, body = self.server.stand_in, json.loads(self.rfile.read(int(self.headers["content-length"])))
        if self.path != stand_in.path:
            return self.send_error(404)
        call = Call(_kind(body), body)
        step = stand_in.step_for(call, self.headers["authorization"])
        stand_in.closing.wait(_LONGEST_HANG if step.stall == "hang" else stand_in.delay)
        if step.stall not in ("hang", "drop"):
            with suppress(ConnectionError):
                self._send(step, _completion(call, step) if step.body is None else step.body)
        return None

    def _send(self, step, body):
        content = (body if isinstance(body, str) else json.dumps(body)).encode()
        padding = _LONGEST_HANG * 10 if step.stall == "trickle" else 0
        self.send_response(step.status)
        headers = {"content-type": "application/json", "content-length": len(content) + padding} | step.headers
        for name, value in headers.items():
            self.send_header(name, str(value))
        self.end_headers()
        for _ in range(padding):
            if self.server.stand_in.closing.wait(0.1):
                return
            self.wfile.write(b" ")
        self.wfile.write(content)

    def log_message(self, *_):
        pass


def _kind(body):
    schema = body.get("response_format", {}).get("json_schema")
    text = json.dumps(schema) if schema else body["messages"][0]["content"]
    return next((kind for name, kind in _KINDS.items() if f'"{name}":' in text), "unknown")


def _breach(body):
    form, is_oss = body.get("response_format", {}), body["model"].startswith("openai/gpt-oss")
    faults = {
        "JSON is not streamed": body.get("stream"),
        "this model takes no reasoning_format": is_oss and "reasoning_format" in body,
        "this model takes no such reasoning_effort": body.get("reasoning_effort")
        not in ((None, "low", "medium", "high") if is_oss else (None, "none", "default")),
        "this model takes no json_schema": form.get("type") == "json_schema" and not is_oss,
        "JSON mode needs the word JSON in a message": form.get("type") == "json_object"
        and "json" not in json.dumps(body["messages"]).lower(),
        "a strict schema must require each field and allow no others": not _is_strict(form),
    }
    return next((fault for fault, applies in faults.items() if applies), None)


def _is_strict(schema):
    if not isinstance(schema, dict):
        return True
    closed = schema.get("additionalProperties") is False
    whole = set(schema.get("required", [])) == set(schema.get("properties", []))
    return (schema.get("type") != "object" or (closed and whole)) and all(map(_is_strict, schema.values()))


def _completion(call, step):
    fields = {name: value(call.data) if callable(value) else value for name, value in step.fields.items()}
    answer = json.dumps(_plausible(call.kind, call.data) | fields, ensure_ascii=False)
    call.answer = answer if step.content is None else step.content.replace("{json}", answer)
    read, written = len(call.sent) // 4, len(call.answer) // 4
    message = {"role": "assistant", "content": call.answer}
    return {
        "id": "chatcmpl-stand-in",
        "object": "chat.completion",
        "created": 0,
        "model": call.body["model"],
        "choices": [{"index": 0, "message": message, "logprobs": None, "finish_reason": step.finish_reason}],
        "usage": {"prompt_tokens": read, "completion_tokens": written, "total_tokens": read + written},
    }


def _plausible(kind, data):
    """Every message is a calm English question, and its answer is the account facts or the first section."""
    if kind == "classify":
        mood = {"sentiment": "neutral", "urgency": "low", "signals": [], "entities": []}
        return {"category": "faq", "confidence": 0.95, **mood, "language": "en", "questions": []}
    if kind == "draft":
        first = {name: text.partition("\n")[2] for name, text in list(data.get("sections", {}).items())[:1]}
        parts = [*data.get("account_facts", []), *first.values()]
        quotations = [{"section": name, "words": words[:200].rpartition(" ")[0]} for name, words in first.items()]
        reply = "\n\n".join(["Thanks for your question!", *parts])
        return {"quotations": quotations, "can_answer": bool(parts), "reply": reply, "confidence": 0.95}
    if kind == "evaluate":
        findings = {"unsupported": [], "claims_action": False, "announces_hand_off": False, "problems": []}
        return findings | dict.fromkeys(["relevance", "accuracy", "completeness", "tone"], 1.0)
    if kind == "note":
        return {"wants": f"Help with this: {data['first_message']}", "approach": "Read the conversation and reply."}
    return {"summary": f"In short: {data['issues']}"} if kind == "summarise" else {"ok": True}
