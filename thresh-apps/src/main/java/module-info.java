/** Repair, events, foreground and faces. */
module dev.thresh.apps {
  requires transitive dev.thresh.io;
  requires static org.jspecify;

  exports dev.thresh.apps.events;
  exports dev.thresh.apps.faces;
  exports dev.thresh.apps.foreground;
  exports dev.thresh.apps.repair;
}
