"""Sends the splitter's pieces as they grow, so that the events join to exactly `thoughts` and `answer`.

White space is held until a word follows it. Each character is read once.
"""

cimport cython

from .._scan.slicing cimport slice_of
from .._scan.text cimport NOWHERE, Span, choose_vector_level, find_in, substring, trimmed
from .._scan.think_answer cimport answer_start, indentation_start, joint
from .events cimport new_event

choose_vector_level()


cdef inline bint read_on(Sent* sent, object text, Span piece) noexcept:
    """Take in the piece's new text; true if some word is still unsent."""
    if sent.piece_start != piece.start:
        sent[0] = Sent(piece.start, piece.start, Span(0, 0), NOWHERE, NOWHERE)
    cdef Span fresh = trimmed(text, sent.read_to, max(piece.end, sent.read_to))
    sent.read_to = max(piece.end, sent.read_to)
    if fresh.start < fresh.end:
        sent.visible = Span(sent.visible.start if sent.visible.end else fresh.start, fresh.end)
    return sent.visible.end > max(sent.sent_to, 0)


cdef inline int send(list events, str kind, Sent* sent, object text, str lead) except -1:
    part = slice_of(text, Span(max(sent.sent_to, sent.visible.start), sent.visible.end))
    events.append(new_event(kind, lead + part if lead else part))
    sent.sent_to = sent.visible.end
    return 0


cdef bint awaits_second_line(Sent* sent, object text) noexcept:
    """Whether an indented first line is part of a block shows only on the next."""
    if sent.first_break == NOWHERE:
        if indentation_start(text, sent.piece_start, sent.visible.start) == sent.visible.start:
            return False
        sent.first_break = sent.visible.start
    sent.first_break = find_in(text, sent.first_break, sent.visible.end, c'\n')
    return sent.first_break == sent.visible.end


@cython.final
@cython.no_gc
cdef class TextFollower:
    def __cinit__(self):
        self.thought.piece_start = self.answer.piece_start = self.gap.start = NOWHERE

    cdef int send_thought(self, list events, object text, Span piece) except -1:
        if read_on(&self.thought, text, piece):
            send(events, "thought", &self.thought, text,
                 "\n" if self.has_thoughts and self.thought.sent_to == NOWHERE else "")
            self.has_thoughts = True
        return 0

    cdef int send_answer(self, list events, object text, Span piece, bint is_complete) except -1:
        cdef Sent* sent = &self.answer
        if not read_on(sent, text, piece):
            pass
        elif sent.sent_to != NOWHERE:
            send(events, "answer", sent, text, "")
        elif self.gap.start != NOWHERE or is_complete or not awaits_second_line(sent, text):
            if self.gap.start == NOWHERE:
                self.lead = substring(text, answer_start(text, piece.start, sent.visible), sent.visible.start)
            else:
                self.lead = joint(substring(text, self.gap.start, self.gap.end),
                                  substring(text, piece.start, sent.visible.start))
            self.gap_before = self.gap
            send(events, "answer", sent, text, self.lead)
        if is_complete:
            self.gap = Span(sent.visible.end, piece.end)
        return 0

    cdef int take_back_answer(self, list events, object text) except -1:
        """The last answer piece was a thought after all."""
        sent = self.lead + substring(text, self.answer.visible.start, self.answer.visible.end)
        events.append(new_event("reclassify", sent))
        self.gap = self.gap_before
        return 0
