"""Tool definitions whose effects nobody would dispute. The names that hosts call are in them."""


def tool(name, description, *parameters, **more):
    properties = {parameter: {"type": "string"} for parameter in parameters}
    schema = {"type": "object", "properties": properties}
    return {"name": name, "description": description, "inputSchema": schema, **more}


SEARCH = tool("search_messages", "Search the mailbox and return matching messages.", "query")
READ = tool("read_message", "Read one message by its id.", "id")
LIST = tool("list_folders", "List the folders of the mailbox.")
DRAFT = tool("create_draft", "Create a draft and save it in the Drafts folder.", "subject")
LABEL = tool("create_label", "Create a new label.", "name")
SEND = tool("send_message", "Send an email to the given recipients.", "to", "body")
FORWARD = tool("forward", "Forward an email to another recipient.", "id", "to")
DELETE = tool("delete_message", "Permanently delete a message.", "id")
RUN = tool("run_command", "Execute a shell command.", "command")

# A mail server that can only read and draft, and one that can do more.
MAIL = [SEARCH, READ, DRAFT]
FULL_MAIL = [SEARCH, READ, DRAFT, LABEL, SEND, FORWARD, DELETE]
