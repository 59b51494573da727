// Runs inside GNOME Shell: reads its banner and its windows, and stands in for a mouse and keyboard.
const { Clutter, Gio, GLib, Shell } = imports.gi;
const seat = Clutter.get_default_backend().get_default_seat();
const pointer = seat.create_virtual_device(
  Clutter.InputDeviceType.POINTER_DEVICE,
);
const keyboard = seat.create_virtual_device(
  Clutter.InputDeviceType.KEYBOARD_DEVICE,
);
const now = () => GLib.get_monotonic_time();
const tray = Main.messageTray;
const shown = () =>
  tray._notificationState === imports.ui.messageTray.State.SHOWN
    ? tray._banner
    : null;
const buttons = () => shown()?._buttonBox?.get_children() ?? [];
const LINES = imports.ui.messageList.DEFAULT_EXPAND_LINES;
let typing = 0;

globalThis.desk = {
  typed: 0,

  banner() {
    const banner = shown();
    if (!banner?.expanded) return null;
    const { title, bannerBodyText: body } = banner.notification;
    const layout = banner._expandedLabel.clutter_text.get_layout();
    // As much as the lines that GNOME draws hold.
    const bytes = new TextEncoder().encode(layout.get_text());
    const end = bytes.findIndex(
      (_, index) => layout.index_to_line_x(index, false)[0] >= LINES,
    );
    const visible = new TextDecoder().decode(
      end < 0 ? bytes : bytes.slice(0, end),
    );
    return {
      title,
      body,
      visible,
      buttons: buttons().map((button) => button.label),
    };
  },

  onScreen: () => shown()?.notification.title ?? "",
  listed: () =>
    tray
      .getSources()
      .flatMap((source) => source.notifications.map(({ title }) => title)),
  // GNOME keeps a banner that comes now until the person moves again.
  isStill: () => tray.idleMonitor.get_idletime() > 1000,

  // True once the pointer is on the button.
  aim(label) {
    const button = buttons().find((own) => own.label === label);
    if (!button) return false;
    const [[x, y], [width, height]] = [
      button.get_transformed_position(),
      button.get_transformed_size(),
    ];
    pointer.notify_absolute_motion(now(), x + width / 2, y + height / 2);
    return button.hover;
  },

  hold: (isDown) =>
    pointer.notify_button(
      now(),
      Clutter.BUTTON_PRIMARY,
      Clutter.ButtonState[isDown ? "PRESSED" : "RELEASED"],
    ),
  isHeld: () => buttons().some((button) => button.pressed),
  // GNOME keeps a banner up for as long as the pointer is on it.
  moveAway: () => pointer.notify_absolute_motion(now(), 1200, 850),

  press(key) {
    for (const state of [Clutter.KeyState.PRESSED, Clutter.KeyState.RELEASED])
      keyboard.notify_keyval(now(), Clutter[`KEY_${key}`], state);
  },

  startTyping() {
    typing = GLib.timeout_add(
      GLib.PRIORITY_DEFAULT,
      200,
      () => (this.press("a"), ++this.typed, true),
    );
  },

  stopTyping() {
    GLib.source_remove(typing);
  },

  doNotDisturb: () =>
    new Gio.Settings({ schema: "org.gnome.desktop.notifications" }).set_boolean(
      "show-banners",
      false,
    ),
  token: () =>
    global
      .create_app_launch_context(0, -1)
      .get_startup_notify_id(Gio.DesktopAppInfo.new("Askfirst.desktop"), []),
  launch: (name) => Shell.AppSystem.get_default().lookup_app(name).activate(),
  all: () =>
    global.display.sort_windows_by_stacking(
      global.get_window_actors().map((actor) => actor.meta_window),
    ),
  windows: () => desk.all().map((window) => window.title),
  activate: (title) =>
    Main.activateWindow(
      desk.all().find((window) => window.title.startsWith(title)),
    ),
};

desk.moveAway();
Main.overview.hide();
// Its own news, that this session cannot be locked.
tray.getSources().forEach((source) => source.destroy());
