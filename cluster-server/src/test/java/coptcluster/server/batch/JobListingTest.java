package coptcluster.server.batch;

import static org.assertj.core.api.Assertions.assertThat;

import coptcluster.server.tree.Answers;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class JobListingTest {
  private static Answers.Given<JobListing.Stamps> home(String address, long... times) {
    return new Answers.Given<>(
        address,
        new JobListing.Stamps(
            IntStream.range(0, times.length)
                .mapToObj(index -> new JobListing.Stamp(address + index, times[index]))
                .toList()));
  }

  @Test
  void jobsOfOneMillisecondFollowEachOtherAcrossPages() {
    assertThat(
            JobListing.merge(
                List.of(home("c", 7, 5), home("b", 5, 5, 1), home("a", 5), home("d")), 5))
        .extracting(JobListing.Placed::job)
        .containsExactly("c0", "a0", "b0", "b1", "c1");

    JobListing.Wanted afterB0 =
        new JobListing.Wanted(new JobSearch("", "", "", Set.of(), "b0", 5), "b", 5);
    assertThat(JobListing.followingBefore(afterB0, "a")).as("a0 was shown").isEqualTo(5);
    assertThat(JobListing.followingBefore(afterB0, "c")).as("c1 is to come").isEqualTo(6);
  }

  @Test
  void aHomeWhoseClockWasSetBackKeepsItsOrder() {
    assertThat(JobListing.merge(List.of(home("a", 3, 9, 2)), 5))
        .extracting(JobListing.Placed::job)
        .containsExactly("a0", "a1", "a2");
  }
}
