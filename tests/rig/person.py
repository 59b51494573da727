"""The person, who sees questions with `pending` and answers them with `answer`."""

from rig.waiting import until


class Person:
    def __init__(self, home):
        self._home = home

    def pending(self, profile=None):
        return self._home.json("pending", profile=profile)

    def question(self, tool=None, profile=None, **fields):
        """Waits for a question about this tool, with these fields."""
        wanted = ({"tool": tool} if tool else {}) | fields

        def find():
            return next((q for q in self.pending(profile) if wanted.items() <= q.items()), None)

        return until(find, f"a question with {wanted}")

    def answer(self, question, answer, always=False, code=0, flags=()):
        flags = ["--always", *flags] if always else flags
        words = ["answer", str(question["id"]), answer, *flags]
        return self._home.run(*words, profile=question["profile"], code=code)

    def decide(self, host, tool, answer, arguments=None, always=False, profile=None):
        """The host calls, the person is asked and answers. Returns what the host then gets."""
        call = host.start_call(tool, arguments)
        self.answer(self.question(tool, profile), answer, always)
        return call.reply()

    def is_asked(self, host, tool, arguments=None, profile=None):
        """Whether a call makes a question, which is then denied. If not, the call must succeed."""
        call = host.start_call(tool, arguments)

        def asked():
            return [q for q in self.pending(profile) if q["tool"] == tool]

        outcome = until(lambda: call.answered or asked(), f"{tool} to ask or to end")
        if outcome is True:
            reply = call.reply()
            assert reply.ok, f"{tool} neither asked nor ran: {reply}"
            return False
        self.answer(outcome[0], "deny")
        assert call.reply().refused
        return True
