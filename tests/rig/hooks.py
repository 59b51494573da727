"""Runs `askfirst hook` as each host would, with the events that their manuals describe."""

import json
import subprocess

from rig.waiting import DEADLINE

HOSTS = ["claude-code", "cursor", "gemini", "codex", "vscode", "windsurf", "hermes"]


def event(host, tool, arguments=None, server="mail", conversation="one", **more):
    arguments = arguments or {}
    usual = {"session_id": conversation, "tool_input": arguments}
    joined = {"tool_name": f"mcp__{server}__{tool}"}
    return {
        "claude-code": usual | joined | {"hook_event_name": "PreToolUse", "permission_mode": "x"},
        "codex": usual | joined | {"hook_event_name": "PreToolUse", "turn_id": "1"},
        "hermes": usual | joined | {"hook_event_name": "pre_tool_call"},
        "gemini": usual
        | {"hook_event_name": "BeforeTool", "tool_name": f"mcp_{server}_{tool}"}
        | {"mcp_context": {"server_name": server, "tool_name": tool, "command": "npx"}},
        "cursor": {
            "hook_event_name": "beforeMCPExecution",
            "conversation_id": conversation,
            "tool_name": tool,
            "tool_input": json.dumps(arguments),
            "mcp_server_name": server,
            "command": "npx mail-server",
        },
        "vscode": {
            "hookEventName": "PreToolUse",
            "sessionId": conversation,
            "tool_name": f"mcp_{server}_{tool}",
            "tool_input": arguments,
        },
        "windsurf": {
            "agent_action_name": "pre_mcp_tool_use",
            "trajectory_id": conversation,
            "tool_info": {
                "mcp_server_name": server,
                "mcp_tool_name": tool,
                "mcp_tool_arguments": arguments,
            },
        },
    }[host] | more


class Hook:
    """One run. Its input is left open, as some hosts leave it."""

    def __init__(self, home, host, given, env=None, close=False):
        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        self.process = home.spawn(home.command("hook", host), env, bufsize=0, **pipes)
        data = given if isinstance(given, bytes) else json.dumps(given, indent=1).encode()
        try:
            self.process.stdin.write(data)
            if close:
                self.process.stdin.close()
        except BrokenPipeError:
            pass

    def ends(self):
        self.code = self.process.wait(DEADLINE)
        self.out, self.reason = (
            it.read().decode() for it in (self.process.stdout, self.process.stderr)
        )
        return self

    @property
    def passed(self):
        allowed = ("", '{"permission":"allow"}\n')
        return self.ends().code == 0 and self.out in allowed and self.reason == ""

    @property
    def stopped(self):
        return self.ends().code == 2 and "Nothing ran" in self.reason
