/* For LD_PRELOAD: the time of day is an hour ahead while the file -DJUMP="/path" exists. */
#define _GNU_SOURCE
#include <sys/syscall.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

int clock_gettime(clockid_t clock, struct timespec *time) {
  int code = syscall(SYS_clock_gettime, clock, time);
  if (clock == CLOCK_REALTIME && access(JUMP, F_OK) == 0) {
    time->tv_sec += 3600;
  }
  return code;
}

int gettimeofday(struct timeval *time, void *zone) {
  struct timespec exact;
  clock_gettime(CLOCK_REALTIME, &exact);
  time->tv_sec = exact.tv_sec;
  time->tv_usec = exact.tv_nsec / 1000;
  return 0;
}
