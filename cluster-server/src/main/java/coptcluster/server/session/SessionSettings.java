package coptcluster.server.session;

import coptcluster.server.config.ConfigFile;
import coptcluster.settings.IniSection;
import java.time.Duration;

/**
 * How long sessions last without their clients, and how much they may keep.
 *
 * @param orphanLimit how long a solve runs on with no client
 * @param keepResults how long a result that its client never got waits for it
 * @param idleRelease how long a session is idle before it yields its token; zero for never
 */
public record SessionSettings(
    Duration orphanLimit, Duration keepResults, Duration idleRelease, long maxModelBytes) {
  public static SessionSettings read(ConfigFile config) {
    IniSection main = config.section("Main");
    return new SessionSettings(
        main.seconds("OrphanLimit", 12 * 3600, 0),
        main.seconds("KeepResults", 72 * 3600, 0),
        main.seconds("IdleRelease", 300, 0),
        (long) main.integer("MaxModelMB", 16_384, 1, Integer.MAX_VALUE) << 20);
  }
}
