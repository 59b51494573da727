"""What happened in a run, and the rules that it must have kept. Times are monotonic."""

from collections import Counter
from dataclasses import dataclass, field


@dataclass
class Call:
    tool: str
    connection: int
    sent: float
    # The host had neither an answer nor the end of its shim.
    hung: bool = False


@dataclass
class Command:
    """`once`, `session`, `always` or `revoke`. Unless it is confirmed, it may or may not hold."""

    kind: str
    tool: str
    began: float
    ended: float
    confirmed: bool
    call: int | None = None


@dataclass
class History:
    calls: dict = field(default_factory=dict)
    commands: list = field(default_factory=list)
    # (time, tools) for each look at the lasting grants, and (time, call) for each question seen.
    looks: list = field(default_factory=list)
    questions: list = field(default_factory=list)
    # (call, tool, time), as the servers wrote them down.
    ran: list = field(default_factory=list)
    audit: list = field(default_factory=list)
    chain_verifies: bool = True
    left: list = field(default_factory=list)
    kills: Counter = field(default_factory=Counter)

    def before(self, moment, tool):
        return [c for c in self.commands if c.tool == tool and c.began < moment]

    def must_be_granted(self, tool, start, end):
        """Whether a confirmed lasting grant stood for all of this time."""
        for command in reversed(self.before(end, tool)):
            if command.kind == "revoke":
                return False
            if command.kind == "always" and command.confirmed and command.ended < start:
                return True
        return False

    def since_revocation(self, tool, start, end):
        """The commands before `end` that no revocation, confirmed before `start`, has undone."""
        standing = []
        for command in reversed(self.before(end, tool)):
            if command.kind == "revoke" and command.confirmed and command.ended < start:
                break
            standing.append(command)
        return standing


def unapproved_calls(history):
    def covers(command, number):
        shown = history.calls.get(command.call)
        same_session = shown and shown.connection == history.calls[number].connection
        granted = command.kind == "always" or (command.kind == "session" and same_session)
        return granted or command.call == number

    return [
        number
        for number, tool, time in history.ran
        if not any(
            covers(command, number)
            for command in history.since_revocation(tool, history.calls[number].sent, time)
        )
    ]


def repeated_calls(history):
    return [number for number, times in Counter(r[0] for r in history.ran).items() if times > 1]


def calls_without_a_row(history):
    allowed = (row for row in history.audit if row["decision"] == "allowed")
    rows = {(row["arguments"]["number"], row["tool"]) for row in allowed}
    return [number for number, tool, _ in history.ran if (number, tool) not in rows]


def revocations_undone(history):
    return [
        (time, tool)
        for time, tools in history.looks
        for tool in tools
        if not any(c.kind == "always" for c in history.since_revocation(tool, time, time))
    ]


def grants_lost(history):
    missing = [
        (time, tool)
        for time, tools in history.looks
        for tool in {command.tool for command in history.commands} - tools
        if history.must_be_granted(tool, time, time)
    ]
    asked = [
        number
        for time, number in history.questions
        if history.must_be_granted(history.calls[number].tool, history.calls[number].sent, time)
    ]
    return missing + asked


def torn_records(history):
    return [row for row in history.audit if row["decision"] == "distrusted"]


def broken_chains(history):
    return [] if history.chain_verifies else ["askfirst audit verify failed"]


def hung_calls(history):
    return [number for number, call in history.calls.items() if call.hung]


def processes_left(history):
    return history.left


RULES = [
    unapproved_calls,
    repeated_calls,
    calls_without_a_row,
    revocations_undone,
    grants_lost,
    torn_records,
    broken_chains,
    hung_calls,
    processes_left,
]


def breaches(history):
    """What broke each rule that was broken, by the rule's name."""
    return {rule.__name__: found for rule in RULES if (found := rule(history))}
