"""Each kind of log gives the right rows with no option."""

import json
from pathlib import Path

import pytest

CALL = {"type": "function", "function": {"name": "f", "arguments": '{"x": 1}'}}
CALLED = [{"name": "f", "arguments": {"x": 1}}]
USER = {"role": "user", "content": "prompt"}


def row(answer, *, id=None, index=0, thoughts="", truncated=False, calls=(), error=None):
    return id, index, None if answer is None else thoughts, answer, truncated, list(calls), error


def chat(stop="stop", **message):
    return {"id": "c", "choices": [{"message": {"role": "assistant", **message}, "finish_reason": stop}]}


def claude(*content, stop="end_turn"):
    return {"id": "m", "type": "message", "role": "assistant", "content": list(content), "stop_reason": stop}


def gemini(*parts, stop="STOP"):
    return {
        "responseId": "g",
        "candidates": [{"content": {"role": "model", "parts": list(parts)}, "finishReason": stop}],
    }


def responses(*output, **rest):
    return {"id": "r", "object": "response", "status": "completed", "error": None, "output": list(output), **rest}


def said(text, **rest):
    return {"type": "message", "content": [{"type": "output_text", "text": text}], **rest}


def text(value):
    return {"type": "text", "text": value}


CASES = {
    **{key: ({"id": 7, key: "a"}, [row("a", id=7)]) for key in ("text", "content", "response", "output", "completion")},
    "a bare string": ("a", [row("a")]),
    "several texts": ({"text": ["a", "b"]}, [row("a"), row("b", index=1)]),
    "a text and its error": ({"text": "a", "error": "timeout"}, [row("a", error="request_failed")]),
    "a status that is no error": ({"request": "q", "status": "ok", "response": "a"}, [row("a")]),
    "the choices of a quiz": ({"choices": ["x", "y"], "response": "a"}, [row("a")]),
    "chat": (chat(content="a"), [row("a", id="c")]),
    "chat, decoded": (chat(content={"k": 1}), [row('{"k":1}', id="c")]),
    "chat, cut off": (chat("length", content="a"), [row("a", id="c", truncated=True)]),
    "chat, unknown stop": (chat("new_reason", content="a"), [row("a", id="c")]),
    "chat, tools": (chat("tool_calls", content=None, tool_calls=[CALL]), [row("", id="c", calls=CALLED)]),
    "chat, custom tool": (
        chat(tool_calls=[{"type": "custom", "custom": {"name": "sql", "input": "SELECT 1"}}]),
        [row("", id="c", calls=[{"name": "sql", "arguments": "SELECT 1"}])],
    ),
    "chat, broken arguments": (
        chat(tool_calls=[{"function": {"name": "f", "arguments": '{"x": '}}]),
        [row("", id="c", calls=[{"name": "f", "arguments": '{"x": '}], error="invalid_json")],
    ),
    "chat, refusal": (chat(content=None, refusal="No."), [row("", id="c", error="refusal")]),
    "chat, filtered": (chat("content_filter", content="a"), [row("a", id="c", error="refusal")]),
    "chat, two choices": (
        {"choices": [{"message": {"content": "a"}}, {"message": {"content": "b"}, "finish_reason": "length"}]},
        [row("a"), row("b", index=1, truncated=True)],
    ),
    "chat, failed": ({"error": {"message": "Bad key"}}, [row(None, error="request_failed")]),
    "chunk": ({"choices": [{"delta": {"content": "a"}}]}, [row("a")]),
    "chunk of usage": ({"object": "chat.completion.chunk", "choices": []}, [row("")]),
    "legacy completion": ({"object": "text_completion", "choices": [{"text": "a"}]}, [row("a")]),
    "vLLM": (chat(content="a", reasoning="", reasoning_content="t"), [row("a", id="c", thoughts="t")]),
    "vLLM, both names": (chat(content="a", reasoning="t", reasoning_content="t"), [row("a", id="c", thoughts="t")]),
    "vLLM, inline too": (chat(content="<think>u</think>a", reasoning="t"), [row("a", id="c", thoughts="t\nu")]),
    "Mistral": (
        chat(content=[{"type": "thinking", "thinking": [text("t")]}, text("a")]),
        [row("a", id="c", thoughts="t")],
    ),
    "Responses": (
        responses(
            {"type": "reasoning", "summary": [text("s")], "content": [{"type": "reasoning_text", "text": "t"}]},
            said("Let me look.", phase="commentary"),
            {"type": "function_call", **CALL["function"]},
            said("a", phase="final_answer"),
            text={"format": {"type": "text"}},
        ),
        [row("a", id="r", thoughts="s\nt\nLet me look.", calls=CALLED)],
    ),
    "Responses, cut off": (
        responses(said("a"), status="incomplete", incomplete_details={"reason": "max_output_tokens"}),
        [row("a", id="r", truncated=True)],
    ),
    "Responses, refusal": (
        responses({"type": "message", "content": [{"type": "refusal", "refusal": "No."}]}),
        [row("", id="r", error="refusal")],
    ),
    "Responses, failed": (
        responses(status="failed", error={"code": "server_error", "message": "Oops"}),
        [row("", id="r", error="request_failed")],
    ),
    "Anthropic": (
        claude(
            {"type": "thinking", "thinking": "t", "signature": "x"},
            {"type": "redacted_thinking", "data": "x"},
            text("a "),
            text("b"),
            {"type": "tool_use", "name": "f", "input": {"x": 1}},
        ),
        [row("a b", id="m", thoughts="t", calls=CALLED)],
    ),
    "Anthropic, no arguments": (
        claude({"type": "tool_use", "name": "f", "input": {}}),
        [row("", id="m", calls=[{"name": "f", "arguments": {}}])],
    ),
    "Anthropic, cut off": (claude(text("a"), stop="max_tokens"), [row("a", id="m", truncated=True)]),
    "Anthropic, refusal": (claude(stop="refusal"), [row("", id="m", error="refusal")]),
    "Anthropic, failed": ({"type": "error", "error": {"message": "Busy"}}, [row(None, error="request_failed")]),
    "Gemini": (
        gemini({"text": "t", "thought": True}, {"text": "a"}, {"functionCall": {"name": "f", "args": {"x": 1}}}),
        [row("a", id="g", thoughts="t", calls=CALLED)],
    ),
    "Gemini, cut off": (gemini({"text": "a"}, stop="MAX_TOKENS"), [row("a", id="g", truncated=True)]),
    "Gemini, from the SDK": (
        {
            "response_id": "g",
            "candidates": [
                {
                    "content": {"parts": [{"text": None, "function_call": {"name": "f", "args": {"x": 1}}}]},
                    "finish_reason": "MAX_TOKENS",
                }
            ],
        },
        [row("", id="g", calls=CALLED, truncated=True)],
    ),
    "Gemini, no content": ({"candidates": [{"finishReason": "SAFETY"}]}, [row("", error="refusal")]),
    "Gemini, blocked prompt": ({"promptFeedback": {"blockReason": "SAFETY"}}, [row(None, error="refusal")]),
    "Ollama chat": (
        {
            "message": {
                "role": "assistant",
                "content": "a",
                "thinking": "t",
                "tool_calls": [{"function": {"name": "f", "arguments": {"x": 1}}}],
            },
            "done_reason": "length",
        },
        [row("a", thoughts="t", calls=CALLED, truncated=True)],
    ),
    "Ollama generate": (
        {"response": "a", "thinking": "t", "done_reason": "length"},
        [row("a", thoughts="t", truncated=True)],
    ),
    "Bedrock": (
        {
            "output": {
                "message": {
                    "role": "assistant",
                    "content": [
                        {"reasoningContent": {"reasoningText": {"text": "t"}}},
                        {"text": "a"},
                        {"toolUse": {"name": "f", "input": {"x": 1}}},
                    ],
                }
            },
            "stopReason": "max_tokens",
        },
        [row("a", thoughts="t", calls=CALLED, truncated=True)],
    ),
    "ShareGPT": (
        {
            "conversations": [
                {"from": "human", "value": "prompt"},
                {"from": "function_call", "value": '{"name": "f", "arguments": {"x": 1}}'},
                {"from": "observation", "value": "result"},
                {"from": "gpt", "value": "<think>t</think>a"},
            ]
        },
        [row("", calls=CALLED), row("a", index=1, thoughts="t")],
    ),
    "messages": (
        {
            "messages": [
                USER,
                {"role": "assistant", "tool_calls": [CALL]},
                {"role": "assistant", "content": [text("a")]},
            ]
        },
        [row("", calls=CALLED), row("a", index=1)],
    ),
    "messages, no answer": ({"messages": [USER]}, [row(None, error="no_reply")]),
    "messages as the prompt": ({"messages": [USER], "response": "a"}, [row("a")]),
    "messages and a response": (
        {"messages": [{"role": "assistant", "content": "example"}], "response": chat(content="a")},
        [row("a", id="c")],
    ),
    "a user's message": (USER, [row(None, error="no_reply")]),
    "OpenAI batch": (
        {"id": "b", "custom_id": "x", "response": {"status_code": 200, "body": chat(content="a")}, "error": None},
        [row("a", id="x")],
    ),
    "OpenAI batch, no response": (
        {"custom_id": "x", "response": None, "error": {"code": "batch_expired"}},
        [row(None, id="x", error="request_failed")],
    ),
    "OpenAI batch, bad status": (
        {"custom_id": "x", "response": {"status_code": 500, "body": {}}},
        [row(None, id="x", error="request_failed")],
    ),
    "Anthropic batch": (
        {"custom_id": "x", "result": {"type": "succeeded", "message": claude(text("a"))}},
        [row("a", id="x")],
    ),
    "Anthropic batch, expired": (
        {"custom_id": "x", "result": {"type": "expired"}},
        [row(None, id="x", error="request_failed")],
    ),
    "Gemini batch": ({"key": "x", "response": gemini({"text": "a"})}, [row("a", id="x")]),
    "Gemini batch, blocked": (
        {"key": "x", "response": {"promptFeedback": {"blockReason": "OTHER"}}},
        [row(None, id="x", error="refusal")],
    ),
    "Vertex": ({"request": {}, "status": "", "response": gemini({"text": "a"})}, [row("a", id="g")]),
    "Vertex, failed": ({"request": {}, "status": "Bad Request", "response": {}}, [row(None, error="request_failed")]),
    "Bedrock batch": ({"recordId": "x", "modelOutput": claude(text("a"))}, [row("a", id="x")]),
    "a response as text": (
        {"response": json.dumps(chat(content="a", reasoning="t"))},
        [row("a", id="c", thoughts="t")],
    ),
    "Gemini as text": (
        {"Output": json.dumps(gemini({"text": "t", "thought": True}, {"text": "a"}))},
        [row("a", id="g", thoughts="t")],
    ),
    "Anthropic as text": ({"text": json.dumps(claude(text("a")))}, [row("a", id="m")]),
    "Responses as text": ({"text": json.dumps(responses(said("a")))}, [row("a", id="r")]),
    **{
        f"an answer like a response: {answer}": ({"text": answer}, [row(answer)])
        for answer in ('{"role": "assistant", "content": "a"}', '{"candidates": ["x"], "object": "cup"}')
    },
    "a reasoning event": ({"type": "response.reasoning_summary_text.done", "text": "t"}, [row("", thoughts="t")]),
    "a thought part": ({"text": "t", "thought": True}, [row("", thoughts="t")]),
    "a kind of task": ({"type": "reasoning", "response": "a"}, [row("a")]),
    "turns that are thoughts": (
        {
            "messages": [
                {"role": "assistant", "channel": "analysis", "content": "t"},
                {"role": "assistant", "phase": "commentary", "content": [text("u")]},
                {"role": "assistant", "channel": "final", "content": "a"},
            ]
        },
        [row("", thoughts="t"), row("", index=1, thoughts="u"), row("a", index=2)],
    ),
    "a bad status and a body": (
        {"response": {"status_code": 500, "body": chat(content="a")}},
        [row("a", id="c", error="request_failed")],
    ),
    "Vertex, a status and a response": (
        {"request": {}, "status": "Bad", "response": gemini({"text": "a"})},
        [row("a", id="g", error="request_failed")],
    ),
    "another log's status": ({"request": {}, "status": "cached", "response": chat(content="a")}, [row("a", id="c")]),
    **{
        f"Gemini, {stop}": ({"candidates": [{"finishReason": stop}]}, [row("", error=kind)])
        for kind, stops in (
            ("refusal", ("IMAGE_PROHIBITED_CONTENT", "LANGUAGE")),
            ("request_failed", ("OTHER", "UNEXPECTED_TOOL_CALL", "NEW_REASON")),
            (None, ("STOP",)),
        )
        for stop in stops
    },
    "a choice's error": (
        {"choices": [{"message": {"content": "a"}, "error": {"message": "Why"}}, {"message": {"content": "b"}}]},
        [row("a", error="request_failed"), row("b", index=1)],
    ),
    **{
        f"arguments {arguments}": (
            chat(tool_calls=[{"function": {"name": "f", "arguments": logged}}]),
            [row("", id="c", calls=[{"name": "f", "arguments": arguments}], error="invalid_json")],
        )
        for logged, arguments in (('{"a":NaN}',) * 2, ("[1e999]",) * 2, ({"a": float("nan")}, '{"a": NaN}'))
    },
    "beside several texts": (
        {"output": ["a", "b"], "finish_reason": "length", "reasoning": "t"},
        [row("a", thoughts="t", truncated=True), row("b", index=1, thoughts="t", truncated=True)],
    ),
    "beside parts": ({"content": [text("a")], "stop_reason": "max_tokens"}, [row("a", truncated=True)]),
    "beside a response": ({"response": chat(content="a"), "reasoning": "t"}, [row("a", id="c", thoughts="t")]),
    "beside null": ({"content": None, "tool_calls": [CALL], "reasoning": "t"}, [row("", thoughts="t", calls=CALLED)]),
    "flat calls": ({"content": "", "tool_calls": [{"name": "f", "args": {"x": 1}}]}, [row("", calls=CALLED)]),
    "two responses": ({"output": chat(content="a"), "response": chat(content="b")}, [row(None, error="no_reply")]),
    "one response twice": ({"output": chat(content="a"), "response": chat(content="a")}, [row("a", id="c")]),
    "other names for the model": (
        {"messages": [{"role": role, "content": role} for role in ("human", "model", "critic", "assistant")]},
        [row("model"), row(None, index=1, error="no_reply"), row("assistant", index=2)],
    ),
    "ShareGPT, other names": (
        {"conversations": [{"from": name, "value": name} for name in ("human", "gpt", "chatgpt")]},
        [row("gpt"), row("chatgpt", index=1)],
    ),
    "a human's message": ({"role": "human", "content": "q"}, [row(None, error="no_reply")]),
}


def log(*records):
    Path("log.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))
    return "log.jsonl"


@pytest.mark.parametrize(("record", "expected"), CASES.values(), ids=CASES)
def test_shape(record, expected, rows_of):
    assert rows_of(log(record), "id index thoughts answer truncated tool_calls") == expected


@pytest.mark.parametrize(
    "record",
    [
        {"error": "Why"},
        {"object": "error", "message": "Why", "code": 400},
        {"recordId": "x", "error": {"errorCode": 400, "errorMessage": "Why"}},
        {"response": {"status_code": 400, "body": {"error": {"message": "Why", "type": "invalid"}}}},
        {"result": {"type": "errored", "error": {"type": "error", "error": {"type": "invalid", "message": "Why"}}}},
    ],
)
def test_a_failed_request_keeps_its_message(record, rows_of):
    assert rows_of(log(record), "error") == [({"kind": "request_failed", "message": "Why"},)]


@pytest.mark.parametrize(
    ("record", "message"),
    [
        (
            {"text": "prompt", "response": None},
            "more than one field could be the reply: pass --text-field text or --text-field response; "
            'the record\'s fields are "text", "response"',
        ),
        (
            {"messages": [{"role": "assistant", "content": "a"}], "output": "b"},
            "more than one field could be the reply: pass --text-field messages or --text-field output; "
            'the record\'s fields are "messages", "output"',
        ),
        (
            {"q": "short", "runs": [{"said": "the longest text"}]},
            'no field is known to hold the reply; the record\'s fields are "q", "runs"; '
            "name the reply's, as in --text-field 'runs[].said'",
        ),
        (12, "the record is 12, not an object"),
    ],
)
def test_a_reply_that_is_not_found_says_what_to_pass(record, message, rows_of):
    assert rows_of(log(record), "error") == [({"kind": "no_reply", "message": f"log.jsonl:1: {message}"},)]


@pytest.mark.parametrize(
    ("path", "answers"),
    [
        ("text", ["t"]),
        ("a.b", ["dotted"]),
        ("runs[].said", ["x", "y"]),
        ("runs[0].said", ["x"]),
        ("runs.-1.said", ["y"]),
        ("runs[by=me].said", ["y"]),
        ("raw", ["wrapped"]),
        ("turns", ["turn"]),
        ("runs[2].said", [None]),
        ("missing", [None]),
    ],
)
def test_text_field(path, answers, rows_of):
    record = {
        "text": "t",
        "output": "o",
        "a.b": "dotted",
        "runs": [{"said": "x"}, {"said": "y", "by": "me"}],
        "raw": chat(content="wrapped"),
        "turns": [USER, {"role": "assistant", "content": "turn"}],
    }
    assert rows_of(log(record), "answer", text_field=path) == [(a, None if a else "no_reply") for a in answers]


@pytest.mark.parametrize(
    ("path", "record", "expected"),
    [
        (
            "choices[].message.content",
            {
                "choices": [
                    {"message": {"content": None, "refusal": "No."}},
                    {"message": {}},
                    {"message": {"content": "a"}, "finish_reason": "length"},
                ]
            },
            [row("", error="refusal"), row(None, index=1, error="no_reply"), row("a", index=2, truncated=True)],
        ),
        (
            "result.text",
            {"result": {"text": "a", "reasoning": "t", "finish_reason": "length"}},
            [row("a", thoughts="t", truncated=True)],
        ),
        ("raw", {"raw": {"error": {"message": "Why"}}}, [row(None, error="request_failed")]),
        ("raw", {"raw": json.dumps(chat(content="a", reasoning="t"))}, [row("a", thoughts="t")]),
        ("typo", {"raw": "a", "finish_reason": "stop"}, [row(None, error="no_reply")]),
    ],
)
def test_text_field_reads_what_stands_around_it(path, record, expected, rows_of):
    assert rows_of(log(record), "id index thoughts answer truncated tool_calls", text_field=path) == expected


def test_keep(rows_of):
    record = {"text": "a", "line": 9, "usage": {"total": 0}, "runs": [{"n": 1}, {"n": 2}]}
    keep = ["usage.total", "usage", "runs[].n", "missing", ".line"]
    assert rows_of(log(record), "answer", keep=keep) == [("a", None, 0, {"total": 0}, [1, 2], None, 9)]


def test_reasoning_that_the_server_split_off_is_not_expected_in_the_text(rows_of):
    records = chat(content="a", reasoning="t"), chat("length", content="unfinished")
    assert rows_of(log(*records), "thoughts answer", starts_in_thought=True) == [
        ("t", "a", None),
        ("unfinished", "", None),
    ]


def test_a_reply_that_the_parser_refuses_keeps_its_other_fields(rows_of):
    replies = '<think>t</think><a>x</a> {"k": [1, ', '{"k": 1}\n\n{"k": 2}'
    rows = rows_of(log(*replies), "thoughts json truncated", tags=["a"])
    assert rows == [("t", None, True, {"a": ["x"]}, "truncated"), ("", None, False, {"a": []}, "ambiguous")]
