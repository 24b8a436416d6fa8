package coptcluster.server.engines;

import coptcluster.testing.CoptLibraries;

class CoptInDaemonTest extends CoptContract {
  CoptInDaemonTest() {
    super(CoptLibraries::newestReal, EngineSettings.Isolation.DAEMON);
  }
}
