"""Records to rows: the loop that runs once for each reply. It does only the work that the columns call for."""

cimport cython

from fastparse._json.choice cimport outcome_in
from fastparse._json.readings cimport Options
from fastparse._scan.candidate cimport JsonMatch
from fastparse.batch._encode cimport Buffer, RowEncoder
from fastparse.batch._lines cimport LineReader
from fastparse.batch._outlines cimport Outliner, PlannedRecord
from fastparse.batch._records cimport JsonLines

from fastparse import ParseError, Response
from fastparse.batch import errors, options as row_options
from fastparse.batch.errors import Failure
from fastparse.batch.replies import Reply, find_replies, kept_value
from fastparse.batch.summary import Summary

cdef enum Field:  # in the order of FIELDS
    FIELD_ID
    FIELD_FILE
    FIELD_LINE
    FIELD_INDEX
    FIELD_THOUGHTS
    FIELD_ANSWER
    FIELD_JSON
    FIELD_REPAIRS
    FIELD_TRUNCATED
    FIELD_TAGS
    FIELD_TOOL_CALLS
    FIELD_ERROR
    FIELD_COUNT

cdef enum:
    ABSENT = -1


cdef inline tuple failure_of(error):
    return error.kind, str(error)


@cython.final
cdef class Origin:
    """The file that some records are from. Their lines are numbered from where `lines_before` ends, if it is given."""

    cdef object file, lines_before

    def __init__(self, file, lines_before=None):
        self.file, self.lines_before = file, lines_before


@cython.final
cdef class RowMaker:
    """Makes rows, each a list in the order of `options.columns`, and counts them.

    A row is handed on before the next record is read, while its text is still in the processor's cache.
    """

    cdef Py_ssize_t[<int>FIELD_COUNT] column_of
    cdef Py_ssize_t rows, with_json, repaired, cut_off
    cdef bint wants_json, wants_response
    cdef tuple tags, keep
    cdef object text_field, first_unread
    cdef Outliner outliner
    cdef LineReader line_reader
    cdef Buffer scratch
    cdef Origin origin
    cdef list row  # the one being made
    cdef Options options, options_after_thoughts
    cdef dict repairs, errors

    def __init__(self, options, Outliner outliner=None):
        columns = options.columns
        self.outliner, self.line_reader = outliner, None if outliner is None else LineReader(outliner)
        self.row, self.scratch = [None] * len(columns), Buffer()
        for field, name in enumerate(row_options.FIELDS):
            self.column_of[field] = columns.index(name) if name in columns else ABSENT
        self.tags, self.keep, self.text_field = options.tags, options.keep, options.text_field
        self.wants_json = "json" in columns or "repairs" in columns
        self.wants_response = bool(self.tags or {"thoughts", "answer", "truncated"}.intersection(columns))
        self.options = options.for_parser(options.starts_in_thought)
        # Where the server has split the reasoning off, the text no longer starts in it.
        self.options_after_thoughts = options.for_parser(False)
        self.repairs, self.errors = {}, {}

    def make(self, Origin origin not None, records):
        """The rows for some records. The `json` column is JSON text, in UTF-8."""
        cdef list rows = []
        self.add_records(rows, origin, records)
        return rows

    def encode(self, Origin origin not None, records, RowEncoder encoder not None):
        self.add_records(encoder, origin, records)

    def summary(self):
        summary = Summary(self.rows, self.with_json, self.repaired, self.cut_off, first_unread=self.first_unread)
        summary.repairs.update(self.repairs)
        summary.errors.update(self.errors)
        return summary

    cdef add_records(self, rows, Origin origin, records):
        cdef JsonLines lines
        self.origin = origin
        self.put(FIELD_FILE, origin.file)
        if isinstance(records, JsonLines):
            lines = records
            while lines.advance(self.line_reader):
                self.add_record(rows, lines.line, lines.record)
        else:
            for line, record in records:
                planned = self.outliner.read(record) if self.outliner is not None and type(record) is dict else None
                self.add_record(rows, line, record if planned is None else planned)

    cdef inline int add_record(self, rows, Py_ssize_t line, record) except -1:
        if isinstance(record, PlannedRecord):
            return self.add_planned(rows, line, <PlannedRecord>record)
        if isinstance(record, str) and self.text_field is None and not self.keep:
            self.fill(None, line, 0, record, "", (), False, None)
            return self.hand_on(rows)
        if isinstance(record, Failure):
            record_id, replies, record = None, [Reply(None, failure=record)], None
        else:
            record_id, replies = find_replies(record, self.text_field)
        if self.keep:
            self.row[len(self.row) - len(self.keep):] = [kept_value(record, path) for path in self.keep]
        for index, (text, thoughts, calls, truncated, failure) in enumerate(replies):
            self.fill(record_id, line, index, text, thoughts, calls, truncated, failure)
            self.hand_on(rows)
        return 0

    cdef inline int add_planned(self, rows, Py_ssize_t line, PlannedRecord record) except -1:
        cdef Py_ssize_t index, first_kept = len(self.row) - len(self.keep)
        for index in range(len(self.keep)):
            self.row[first_kept + index] = record.filled(record.plan.kept[index])
        for index in range(len(record.plan.replies)):
            text, thoughts, truncated = <tuple>record.plan.replies[index]
            self.fill(record.filled(record.plan.id), line, index, record.filled(text), record.filled(thoughts), (),
                      truncated, None)
            self.hand_on(rows)
        return 0

    cdef inline int hand_on(self, rows) except -1:
        if isinstance(rows, RowEncoder):
            (<RowEncoder>rows).add(self.row)
        else:
            if self.wants(FIELD_JSON) and (match := self.row[self.column_of[<int>FIELD_JSON]]) is not None:
                self.put(FIELD_JSON, self.scratch.one_line_of(match))
            rows.append(self.row[:])
        return self.put(FIELD_JSON, None)  # so that the next reply gets its memory

    cdef inline int put(self, Field field, object value) except -1:
        return self.put_at(self.column_of[<int>field], value) if self.wants(field) else 0

    cdef int put_at(self, Py_ssize_t column, object value) except -1:
        self.row[column] = value
        return 0

    cdef inline bint wants(self, Field field) noexcept:
        return self.column_of[<int>field] != ABSENT

    cdef int fill(self, record_id, Py_ssize_t line, Py_ssize_t index, text, str logged_thoughts, calls, bint truncated,
                  failure) except -1:
        """The last five are the fields of a `Reply`."""
        cdef Options options = self.options_after_thoughts if logged_thoughts else self.options
        response = outcome = None
        if self.wants_response:
            self.put(FIELD_THOUGHTS, None)
            self.put(FIELD_ANSWER, None)
        if text is not None:
            try:
                if self.wants_response:
                    response = Response(text, options)
                    self.put_parts(response, logged_thoughts)
                    truncated = truncated or (self.wants(FIELD_TRUNCATED) and response.truncated)
                    outcome = response.json if self.wants_json else None
                elif self.wants_json:
                    outcome = outcome_in(text, options, True)
            except ParseError as error:
                outcome = error
        if outcome is not None and not isinstance(outcome, JsonMatch):
            truncated = truncated or outcome.kind == "truncated"
            failure, outcome = failure or failure_of(outcome), None
        self.put_json(outcome)
        if self.wants(FIELD_TAGS):
            failure = self.put_tags(response, failure)
        self.put(FIELD_ERROR, None if failure is None else self.error_for(failure, line))
        self.put(FIELD_ID, record_id)
        if self.wants(FIELD_LINE):
            self.put(FIELD_LINE, line)
        if self.wants(FIELD_INDEX):
            self.put(FIELD_INDEX, index)
        self.put(FIELD_TRUNCATED, truncated)
        self.put(FIELD_TOOL_CALLS, calls)
        self.rows += 1
        self.cut_off += truncated
        return 0

    cdef put_parts(self, response, logged_thoughts):
        if self.wants(FIELD_THOUGHTS):
            thoughts = response.thoughts
            if logged_thoughts and logged_thoughts != thoughts:
                thoughts = f"{logged_thoughts}\n{thoughts}" if thoughts else logged_thoughts
            self.put(FIELD_THOUGHTS, thoughts)
        if self.wants(FIELD_ANSWER):
            self.put(FIELD_ANSWER, response.answer)

    cdef put_json(self, JsonMatch match):
        cdef tuple kinds = ()
        if match is not None:
            self.with_json += 1
            kinds = match.kinds()
            self.repaired += len(kinds) > 0
            for kind in kinds:
                self.repairs[kind] = self.repairs.get(kind, 0) + 1
        self.put(FIELD_JSON, match)
        self.put(FIELD_REPAIRS, kinds)

    cdef put_tags(self, response, failure):
        cdef dict found = dict.fromkeys(self.tags, ())
        self.put(FIELD_TAGS, found)
        if response is not None:
            try:
                for name in self.tags:
                    found[name] = response.extract_tags(name)
            except ParseError as error:
                return failure or failure_of(error)
        return failure

    cdef dict error_for(self, failure, line):
        kind, message = failure
        if kind in errors.NOT_READ:  # the row may have no other column that says where to look
            if self.origin.lines_before is not None:
                line += self.origin.lines_before()
            message = f"{self.origin.file}:{line}: {message}"
            self.first_unread = self.first_unread or message
        self.errors[kind] = self.errors.get(kind, 0) + 1
        return {"kind": kind, "message": message}
