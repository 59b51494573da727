"""The person's side of a real desktop: notifications, the tray menu and windows."""
