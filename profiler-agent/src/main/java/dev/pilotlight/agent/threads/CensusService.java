package dev.pilotlight.agent.threads;

import dev.pilotlight.agent.jvm.Host;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Predicate;

/** The API's {@code census} service, which answers in JDK types. Thread-safe. */
public final class CensusService
    implements BiFunction<Predicate<Thread>, Long, List<Map<String, Object>>> {
  private final Census census;
  private final Host host;
  private volatile boolean fastPath;

  public CensusService(Census census, Host host) {
    this.census = census;
    this.host = host;
  }

  public void enableFastPath(boolean enabled) {
    fastPath = enabled;
  }

  @Override
  public List<Map<String, Object>> apply(Predicate<Thread> filter, Long timeoutNanos) {
    Census.Result result =
        census.take(
            new Census.Request(
                filter,
                thread -> "",
                thread -> null,
                Integer.MAX_VALUE,
                Integer.MAX_VALUE,
                timeoutNanos,
                fastPath),
            work -> host.threads().create("census", work).start());
    List<Map<String, Object>> answer =
        new ArrayList<>(List.of(Map.of("complete", result.complete())));
    result
        .groups()
        .forEach(
            (place, count) ->
                answer.add(
                    Map.of(
                        "count", Math.round(count.threads()),
                        "state", place.state(),
                        "virtual", place.virtual(),
                        "frames", place.frames(),
                        "example", count.exampleName())));
    return answer;
  }
}
