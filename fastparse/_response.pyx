"""The parts of one reply, which share one splitting and one search for JSON."""

cimport cython

from ._json.choice cimport outcome_among
from ._json.readings cimport Options, candidates_in
from ._scan.candidate cimport Candidate
from ._scan.mending cimport STAGE_CUT_OFF
from ._scan.splitter cimport Splitter, split
from ._scan.text cimport checked_length
from ._scan.think_answer cimport answer_of, thoughts_of

from ._scan.named import extract
from ._scan.nodes import top_level, tree_of_answer
from .errors import LimitError


@cython.final
cdef class Response:
    """A reply's thoughts, answer, JSON and tags. Each part is computed on first use, and kept."""

    cdef readonly object text
    cdef readonly Options _options
    cdef Splitter reply
    cdef list found, nodes
    cdef object kept_thoughts, kept_answer, match, is_truncated
    cdef object __weakref__

    def __cinit__(self, text, Options options not None):
        checked_length(text)
        self.text, self._options = text, options

    @cython.critical_section
    cpdef Splitter _split(self):
        if self.reply is None:
            self.reply = split(self.text, self._options.table, self._options.starts_in_thought)
        return self.reply

    @cython.critical_section
    cdef list candidates(self):
        if self.found is None:
            self.found = candidates_in(self.text, self._options, self.reply)
        return self.found

    @property
    def thoughts(self):
        with cython.critical_section(self):
            if self.kept_thoughts is None:
                self.kept_thoughts = thoughts_of(self._split())
            return self.kept_thoughts

    @property
    def answer(self):
        with cython.critical_section(self):
            if self.kept_answer is None:
                self.kept_answer = answer_of(self._split())
            return self.kept_answer

    @property
    def json(self):
        """What `find_json` returns or raises."""
        with cython.critical_section(self):
            if self.match is None:
                outcome = outcome_among(self.candidates(), self.text, self._options)
                if isinstance(outcome, Exception):
                    raise outcome
                self.match = outcome
            return self.match

    @property
    def tags(self):
        """The nodes of the answer, with spans that index the whole reply."""
        with cython.critical_section(self):
            if self.nodes is None:
                self.nodes = top_level(tree_of_answer(self._split()))
            return self.nodes

    @property
    def truncated(self):
        """Whether the reply ends inside a thought, an element or a JSON value."""
        with cython.critical_section(self):
            if self.is_truncated is None:
                try:
                    self.is_truncated = self._split().truncated or self.ends_inside_answer()
                except LimitError:  # runaway nesting, which `json` or `tags` reports
                    self.is_truncated = False
            return self.is_truncated

    cdef bint ends_inside_answer(self) except -1:
        cdef list found = self.candidates()
        if found and (<Candidate>found[len(found) - 1]).stage == STAGE_CUT_OFF:
            return True
        return tree_of_answer(self._split()).truncated

    def extract_tags(self, name, *, include_thoughts=False, closed_only=False):
        cdef Options options = self._options
        with cython.critical_section(self):
            reply = self.reply
        return extract(self.text, name, options.table, options.starts_in_thought, include_thoughts, closed_only, reply)

    def __reduce__(self):
        return Response, (self.text, self._options)

    def __eq__(self, other):
        if not isinstance(other, Response):
            return NotImplemented
        return self.text == other.text and self._options.settings == (<Response>other)._options.settings

    def __hash__(self):
        return hash(self.text)

    def __repr__(self):
        return f"Response(thoughts={self.thoughts!r}, answer={self.answer!r}, truncated={self.truncated})"
