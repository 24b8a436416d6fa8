package coptcluster.server.routine;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class RoutineTest {
  @Test
  void aStepThatThrowsAnErrorRunsAgain() throws InterruptedException {
    CountDownLatch steps = new CountDownLatch(3);
    try (Routine unused =
        Routine.start(
            "test",
            Duration.ZERO,
            Duration.ofMillis(1),
            () -> {
              steps.countDown();
              if (steps.getCount() > 0) {
                throw new OutOfMemoryError("made by the test");
              }
            })) {
      assertThat(steps.await(1, TimeUnit.MINUTES)).isTrue();
    }
  }
}
