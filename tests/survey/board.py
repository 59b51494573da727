"""A FastMCP app with one button, whose tool is for the app alone."""

from fastmcp import FastMCP, FastMCPApp
from prefab_ui.actions.mcp import CallTool
from prefab_ui.components import Button

app = FastMCPApp("board")


@app.tool()
def next_page() -> str:
    return "page 2"


@app.ui()
def show_board():
    """Shows the board."""
    return Button("Next", on_click=CallTool(next_page))


FastMCP("board", providers=[app]).run(show_banner=False)
