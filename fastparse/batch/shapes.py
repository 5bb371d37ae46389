"""Where each kind of log keeps its replies. Only data: `replies` applies it, and `_paths` explains the notation."""

from typing import NamedTuple

from fastparse.batch._paths import Paths
from fastparse.batch.errors import REFUSAL, REQUEST_FAILED

ITSELF = Paths("")
NOTHING = Paths()


class Layout(NamedTuple):
    """The parts of one reply."""

    text: Paths
    thoughts: Paths = NOTHING
    calls: Paths = NOTHING
    refusal: Paths = NOTHING
    decoded: Paths = NOTHING  # where a logger may have put the object that it decoded from the text


class Shape(NamedTuple):
    marker: Paths  # a record has this shape if the marker selects anything
    layout: Layout
    each: Paths = ITSELF  # the choices or turns, in the record
    body: Paths = ITSELF  # what the layout applies to, in a choice
    stop: Paths = NOTHING  # the stop reason, in a choice
    is_chunk: bool = False  # of a stream, so that it may well be empty
    is_conversation: bool = False  # which may be the prompt of a reply that is stored beside it


REASONING = "reasoning|reasoning_content|thinking"
THOUGHT_PARTS = "thinking|reasoning|reasoning_text|summary_text"
ANY_STOP = Paths("finish_reason|stop_reason|done_reason|stopReason|finishReason")
# A turn by a speaker in neither list is an error row: it is not dropped, nor taken for an answer.
MODEL = "assistant|model|gpt|chatgpt|ai|bot|bard|bing"
OTHERS = "user|human|system|developer|tool|function|observation|function_response|ipython"
# What says that all the text of a message, a part or an event is reasoning.
THOUGHT_MARKS = Paths(
    "[thought=true]",
    "[phase=commentary]",
    "[channel=analysis|commentary]",
    f"[type={THOUGHT_PARTS}].text",
    "[type=response.reasoning_summary_text.done|response.reasoning_text.done|response.reasoning.done]",
    "[type=response.reasoning_summary_text.delta|response.reasoning_text.delta|response.reasoning.delta]",
)

# OpenAI, vLLM, Mistral, Anthropic, Ollama and Bedrock messages do not contradict each other, so one layout reads all.
MESSAGE = Layout(
    text=Paths("content", "content[]", f"content[type!={THOUGHT_PARTS}][thought!=true].text"),
    thoughts=Paths(
        REASONING,
        f"content[type={THOUGHT_PARTS}].thinking|reasoning|text",
        "content[thought=true].text",
        "content[type=thinking].thinking[].text",
        "content[].reasoningContent.reasoningText.text",
    ),
    calls=Paths("tool_calls[]", "function_call", "content[type=tool_use]", "content[].toolUse"),
    refusal=Paths("refusal", "content[].refusal"),
    decoded=Paths("content"),
)
RESPONSES = Layout(
    text=Paths("output[type=message][phase!=commentary].content[type=output_text].text"),
    thoughts=Paths(
        "output[type=reasoning].summary[].text",
        "output[type=reasoning].content[].text",
        "output[phase=commentary].content[].text",
    ),
    calls=Paths("output[type=function_call|custom_tool_call]"),
    refusal=Paths("output[type=message].content[].refusal"),
)
GEMINI = Layout(
    text=Paths("content.parts[thought!=true].text"),
    thoughts=Paths("content.parts[thought=true].text"),
    calls=Paths("content.parts[].functionCall|function_call"),
)
SHAREGPT = Layout(
    text=Paths("[from!=function_call].value"), thoughts=Paths(REASONING), calls=Paths("[from=function_call].value")
)
# What may stand beside a reply that is a field of its own, as in Ollama's `generate`.
BESIDE_TEXT = Layout(text=NOTHING, thoughts=Paths(REASONING), calls=Paths("tool_calls[]"), refusal=Paths("refusal"))

SHAPES = {
    "OpenAI chat": Shape(Paths("choices[].message"), MESSAGE, Paths("choices[]"), Paths("message"), ANY_STOP),
    "OpenAI chat chunk": Shape(
        Paths("[object=chat.completion.chunk]", "choices[].delta"),
        MESSAGE,
        Paths("choices[]"),
        Paths("delta"),
        ANY_STOP,
        is_chunk=True,
    ),
    "OpenAI completion": Shape(
        Paths("[object=text_completion]"), Layout(Paths("text")), Paths("choices[]"), stop=ANY_STOP
    ),
    "OpenAI Responses": Shape(
        Paths("[object=response]", "output[type=message|function_call]", "output[type=reasoning].summary|content"),
        RESPONSES,
        stop=Paths("incomplete_details.reason", "status"),
    ),
    "Gemini": Shape(
        Paths("candidates[].content.parts", "candidates[].finishReason|finish_reason"),
        GEMINI,
        Paths("candidates[]"),
        stop=Paths("finishReason|finish_reason"),
    ),
    "Bedrock Converse": Shape(Paths("output.message.content"), MESSAGE, body=Paths("output.message"), stop=ANY_STOP),
    "Ollama chat": Shape(Paths("message.role"), MESSAGE, body=Paths(f"message[role={MODEL}]"), stop=ANY_STOP),
    "Anthropic, or one message": Shape(
        Paths(f"[role={MODEL}|{OTHERS}].content|tool_calls", "[type=message].content"),
        MESSAGE,
        Paths(f"[role!={OTHERS}]"),
        Paths(f"[role={MODEL}|null]"),
        ANY_STOP,
    ),
    "messages": Shape(
        Paths("messages|conversations|conversation[].role"),
        MESSAGE,
        Paths(f"messages|conversations|conversation[role!={OTHERS}|null]"),
        Paths(f"[role={MODEL}]"),
        ANY_STOP,
        is_conversation=True,
    ),
    "ShareGPT": Shape(
        Paths("conversations[].from"),
        SHAREGPT,
        Paths(f"conversations[from!={OTHERS}]"),
        Paths(f"[from={MODEL}|function_call]"),
        is_conversation=True,
    ),
}

# A text is decoded only on these signs of a server's response, since a model may well write a message as its answer.
ENVELOPE = Paths(
    "[object=chat.completion|chat.completion.chunk|text_completion].choices",
    "[object=response].output",
    "choices[finish_reason!=null].message[role=assistant]",
    "[type=message][role=assistant][stop_reason!=null].content",
    "candidates[finishReason|finish_reason!=null].content.parts",
    "candidates[].content[role=model].parts",
    "[stopReason!=null].output.message[role=assistant]",
    "[done!=null][model!=null][created_at!=null].message|response",
)
ENVELOPE_WORDS = ("object", "assistant", "candidates", "done")  # each of those signs has one

REPLY_WORDS = ("text", "content", "response", "output", "completion")
TEXT_KEYS = tuple(key for word in REPLY_WORDS for key in (word, word.title(), word.upper()))  # as in a CSV header
IDS = Paths("custom_id", "recordId", "id", "Id", "ID", "responseId", "response_id", "key")  # the caller's own is first

# The batch wrappers of OpenAI and vLLM, Anthropic, Bedrock, and Gemini and Vertex; then any field with a response.
PAYLOADS = Paths("response.body", "result.message", "modelOutput", *TEXT_KEYS)
ERRORS = Paths(
    "error",
    "result.error.error",
    "result.error",
    "response.body.error",
    "response.error",
    "[object=error]",
    "response[object=error]",
    "response.body[object=error]",
)
HTTP_STATUS = Paths("response.status_code")
ERROR_MESSAGE = Paths("", "message|errorMessage", "code|type|errorCode")
# Signs of failure that count only where a record holds no reply, each with its message.
SILENT_FAILURES = (
    (Paths("promptFeedback|prompt_feedback.blockReason|block_reason"), REFUSAL, "the prompt was blocked: {}"),
    (Paths("result[type=errored|canceled|expired].type"), REQUEST_FAILED, "the request ended as {}"),
)
# Vertex echoes the request, and its status is empty or an error. Other logs with these keys write a word for success.
VERTEX_STATUS = Paths("[request!=null].status")
GOOD_STATUSES = frozenset({"", "ok", "200", "success", "succeeded", "completed", "done"})

# Any other reason is a failure where the model gave nothing.
NORMAL_STOPS = frozenset(
    {"", "stop", "end_turn", "stop_sequence", "eos", "eos_token", "completed", "pause_turn", "tool_calls", "tool_use"}
)
CUT_OFF_STOPS = frozenset({"length", "max_tokens", "max_output_tokens", "model_context_window_exceeded"})
FAILED_STOPS = {
    **dict.fromkeys(("refusal", "content_filter", "content_filtered", "guardrail_intervened"), REFUSAL),
    **dict.fromkeys(("safety", "recitation", "blocklist", "prohibited_content", "spii", "image_safety"), REFUSAL),
    **dict.fromkeys(("malformed_function_call", "malformed_tool_use", "malformed_model_output"), REQUEST_FAILED),
    **dict.fromkeys(("language", "image_prohibited_content", "image_recitation"), REFUSAL),
    **dict.fromkeys(("unexpected_tool_call", "too_many_tool_calls"), REQUEST_FAILED),
    **dict.fromkeys(("error", "abort", "failed", "cancelled"), REQUEST_FAILED),
}
# The paths whose values `replies` interprets, and the words that mean something there. Of any other string or number it
# asks only whether it is empty, blank or a whole response. `plans` relies on that.
INTERPRETED = (ANY_STOP, *(shape.stop for shape in SHAPES.values()), HTTP_STATUS, VERTEX_STATUS)
KNOWN_WORDS = {*GOOD_STATUSES, *NORMAL_STOPS, *CUT_OFF_STOPS, *FAILED_STOPS}


def as_word(value: object) -> str:
    return str(value).lower().removeprefix("finishreason.")  # as Python prints Gemini's enum


def all_paths() -> list[Paths]:
    """Those of every table here."""
    return _paths_in(globals())


def _paths_in(table: object) -> list[Paths]:
    if isinstance(table, dict):
        table = tuple(entry for name, entry in table.items() if not name.startswith("_"))
    if isinstance(table, tuple):
        return [paths for entry in table for paths in _paths_in(entry)]
    return [table] if isinstance(table, Paths) else []
