package coptcluster.server.engines;

import coptcluster.testing.CoptLibraries;

/** On the other version, if there are two, so that two runs cover both places and both versions. */
class CoptInWorkerTest extends CoptContract {
  CoptInWorkerTest() {
    super(CoptLibraries::oldestReal, EngineSettings.Isolation.AUTO);
  }
}
