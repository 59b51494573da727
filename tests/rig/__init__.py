"""The rig: a home, a host, a server and a person. It knows only commands and stdio."""
