"""The real `openai` client, alone and under LangChain, against a server on loopback."""

import json
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import pytest
from langchain_core.exceptions import OutputParserException
from langchain_openai import ChatOpenAI
from openai import OpenAI

from fastparse import Stream
from fastparse.integrations.langchain import JsonOutputParser

TOKENS = ["<th", 'ink>Try {"city": "Rome"}', ".</thi", "nk>\n```json\n", '{"city": "Zü', 'rich", "n": 1', "2}", "\n```"]
VALUES = [{"city": "Zü"}, {"city": "Zürich"}, {"city": "Zürich", "n": 12}]


class ChatCompletions(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        tokens = TOKENS[: request.get("max_completion_tokens")]
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        self.send_delta({"role": "assistant"})
        for token in tokens:
            self.send_delta({"content": token})
        self.send_delta({}, "stop" if tokens == TOKENS else "length")
        self.wfile.write(b"data: [DONE]\n\n")

    def send_delta(self, delta, finish_reason=None):
        choice = {"index": 0, "delta": delta, "finish_reason": finish_reason}
        chunk = {"id": "1", "object": "chat.completion.chunk", "created": 0, "model": "m", "choices": [choice]}
        self.wfile.write(f"data: {json.dumps(chunk)}\n\n".encode())


@pytest.fixture
def connection():
    with HTTPServer(("127.0.0.1", 0), ChatCompletions) as server:
        Thread(target=server.serve_forever, kwargs={"poll_interval": 0.01}).start()
        yield {"base_url": f"http://127.0.0.1:{server.server_port}/v1", "api_key": "none", "max_retries": 0}
        server.shutdown()


def test_client_into_a_stream(connection):
    stream, seen = Stream(), []
    with OpenAI(**connection) as client:
        for chunk in client.chat.completions.create(model="m", messages=[], stream=True):
            stream.feed(chunk.choices[0].delta.content or "")
            if stream.json and stream.json not in seen:
                seen.append(stream.snapshot())
    response = stream.close()
    assert (seen, response.thoughts, response.json.value) == (VALUES, 'Try {"city": "Rome"}.', VALUES[-1])


def test_client_in_a_chain(connection):
    assert list((ChatOpenAI(model="m", **connection) | JsonOutputParser()).stream("Go.")) == VALUES


def test_chain_that_runs_out_of_tokens(connection):
    chain = ChatOpenAI(model="m", max_completion_tokens=5, **connection) | JsonOutputParser()
    with pytest.raises(OutputParserException, match="cut off"):
        list(chain.stream("Go."))
