/**
 * How the service and the driver are run. V8 and glibc size their reserves for throughput, which would more than double
 * what two processes that mostly wait keep in memory.
 */
export const LEAN = {
  flags: ["--max-semi-space-size=2", "--heap-growing-percent=40", "--v8-pool-size=1"],
  env: { MALLOC_ARENA_MAX: "1", MALLOC_MMAP_THRESHOLD_: "1048576", MALLOC_TRIM_THRESHOLD_: "1048576" },
};
