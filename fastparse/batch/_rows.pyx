"""Records to rows: the loop that runs once for each reply. It does only the work that the columns call for."""

cimport cython

from fastparse._scan.candidate cimport JsonMatch
from fastparse._scan.delimiters cimport DelimiterTable
from fastparse._scan.finder cimport sole_answer
from fastparse.batch._flat cimport FlatRecord

from fastparse import ParseError, find_json, parse
from fastparse._delimiters import table_for
from fastparse._json.answer import default_answer
from fastparse.batch import errors, options as row_options
from fastparse.batch.errors import Failure
from fastparse.batch.replies import Reply, find_replies, kept_value
from fastparse.batch.summary import Summary

cdef DelimiterTable DEFAULT_TABLE = table_for(None)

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


@cython.final
cdef class RowMaker:
    """Makes rows, each a list in the order of `options.columns`, and counts them. The `json` column is JSON text."""

    cdef Py_ssize_t[<int>FIELD_COUNT] column_of
    cdef Py_ssize_t width, rows, with_json, repaired, cut_off
    cdef bint wants_json, wants_response
    cdef tuple tags, keep
    cdef object text_field, first_unread
    cdef dict parser_options, options_after_thoughts, repairs, errors

    def __init__(self, options):
        columns = options.columns
        self.width = len(columns)
        for field, name in enumerate(row_options.FIELDS):
            self.column_of[field] = columns.index(name) if name in columns else ABSENT
        self.tags, self.keep, self.text_field = options.tags, options.keep, options.text_field
        self.wants_json = "json" in columns or "repairs" in columns
        self.wants_response = bool(self.tags or {"thoughts", "answer", "truncated"}.intersection(columns))
        self.parser_options = options.for_parser
        # Where the server has split the reasoning off, the text no longer starts in it.
        self.options_after_thoughts = {**self.parser_options}
        self.options_after_thoughts.pop("starts_in_thought", None)
        self.repairs, self.errors = {}, {}

    def make(self, file, list records not None):
        """The rows for some (line, record) pairs of a file."""
        cdef list rows = []
        for line, record in records:
            if isinstance(record, FlatRecord):
                rows.append(self.row((<FlatRecord>record).id, file, line, 0, (<FlatRecord>record).text, None))
            elif isinstance(record, str) and self.text_field is None and not self.keep:
                rows.append(self.row(None, file, line, 0, record, None))
            else:
                self.add_replies(rows, file, line, record)
        return rows

    def summary(self):
        summary = Summary(self.rows, self.with_json, self.repaired, self.cut_off, first_unread=self.first_unread)
        summary.repairs.update(self.repairs)
        summary.errors.update(self.errors)
        return summary

    cdef add_replies(self, list rows, file, line, record):
        cdef list row
        if isinstance(record, Failure):
            record_id, replies, record = None, [Reply(None, failure=record)], None
        else:
            record_id, replies = find_replies(record, self.text_field)
        for index, reply in enumerate(replies):
            row = self.row(record_id, file, line, index, reply.text, reply)
            if self.keep:
                row[self.width - len(self.keep):] = [kept_value(record, path) for path in self.keep]
            rows.append(row)

    cdef inline void put(self, list row, Field field, object value) noexcept:
        if self.column_of[<int>field] != ABSENT:
            row[self.column_of[<int>field]] = value

    cdef inline bint wants(self, Field field) noexcept:
        return self.column_of[<int>field] != ABSENT

    cdef list row(self, record_id, file, line, index, text, reply):
        """`reply` is what the log says besides the text, if anything."""
        cdef list row = [None] * self.width
        cdef dict options = self.parser_options
        cdef bint truncated = False
        logged_thoughts, calls, failure, response, match = "", (), None, None, None
        if reply is not None:
            _, logged_thoughts, calls, truncated, failure = reply
            if logged_thoughts:
                options = self.options_after_thoughts
        if text is not None:
            try:
                if self.wants_response:
                    response = parse(text, **options) if options else parse(text)
                    self.put_parts(row, response, logged_thoughts)
                    truncated = truncated or (self.wants(FIELD_TRUNCATED) and response.truncated)
                    match = response.json if self.wants_json else None
                elif self.wants_json and options:
                    match = find_json(text, **options)
                elif self.wants_json:
                    found = sole_answer(text, DEFAULT_TABLE, True)
                    match = default_answer(found, text) if isinstance(found, tuple) else found
            except ParseError as error:
                truncated = truncated or error.kind == "truncated"
                failure = failure or Failure(error.kind, str(error))
        self.put_json(row, match)
        if self.wants(FIELD_TAGS):
            failure = self.put_tags(row, response, failure)
        if failure is not None:
            self.put_failure(row, failure, file, line)
        self.put(row, FIELD_ID, record_id)
        self.put(row, FIELD_FILE, file)
        self.put(row, FIELD_LINE, line)
        self.put(row, FIELD_INDEX, index)
        self.put(row, FIELD_TRUNCATED, truncated)
        self.put(row, FIELD_TOOL_CALLS, calls)
        self.rows += 1
        self.cut_off += truncated
        return row

    cdef put_parts(self, list row, response, logged_thoughts):
        if self.wants(FIELD_THOUGHTS):
            thoughts = response.thoughts
            if logged_thoughts and logged_thoughts != thoughts:
                thoughts = f"{logged_thoughts}\n{thoughts}" if thoughts else logged_thoughts
            self.put(row, FIELD_THOUGHTS, thoughts)
        if self.wants(FIELD_ANSWER):
            self.put(row, FIELD_ANSWER, response.answer)

    cdef put_json(self, list row, JsonMatch match):
        cdef tuple kinds = ()
        if match is not None:
            self.with_json += 1
            self.put(row, FIELD_JSON, match.text)
            kinds = match.kinds()
            self.repaired += len(kinds) > 0
            for kind in kinds:
                self.repairs[kind] = self.repairs.get(kind, 0) + 1
        self.put(row, FIELD_REPAIRS, kinds)

    cdef put_tags(self, list row, response, failure):
        cdef dict found = dict.fromkeys(self.tags, ())
        self.put(row, FIELD_TAGS, found)
        if response is not None:
            try:
                for name in self.tags:
                    found[name] = response.extract_tags(name)
            except ParseError as error:
                return failure or Failure(error.kind, str(error))
        return failure

    cdef put_failure(self, list row, failure, file, line):
        kind, message = failure
        if kind in errors.NOT_READ:  # the row may have no other column that says where to look
            message = f"{file}:{line}: {message}"
            self.first_unread = self.first_unread or message
        self.errors[kind] = self.errors.get(kind, 0) + 1
        self.put(row, FIELD_ERROR, {"kind": kind, "message": message})
