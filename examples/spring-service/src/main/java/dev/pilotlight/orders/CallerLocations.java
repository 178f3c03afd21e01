package dev.pilotlight.orders;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.turbo.TurboFilter;
import ch.qos.logback.core.spi.FilterReply;
import dev.pilotlight.api.StackSnapshot;
import jakarta.annotation.PostConstruct;
import jakarta.annotation.PreDestroy;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;
import org.slf4j.Marker;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.stereotype.Component;

/**
 * Takes a stack snapshot at every logging call of the frameworks, and checks some against a
 * Throwable.
 */
@Component
@ConditionalOnProperty("orders.caller-locations")
class CallerLocations extends TurboFilter {
  private static final int FRAMES = 35;

  private final LongAdder wrong = new LongAdder();

  @PostConstruct
  void install() {
    start();
    ((LoggerContext) LoggerFactory.getILoggerFactory()).addTurboFilter(this);
  }

  @Override
  public FilterReply decide(
      Marker marker,
      Logger logger,
      Level level,
      String format,
      Object[] parameters,
      Throwable cause) {
    StackSnapshot snapshot = StackSnapshot.capture(1, FRAMES);
    if (ThreadLocalRandom.current().nextInt(10) == 0
        && !snapshot
            .frames()
            .equals(Stream.of(new Throwable().getStackTrace()).skip(1).limit(FRAMES).toList())) {
      wrong.increment();
    }
    return FilterReply.NEUTRAL;
  }

  @PreDestroy
  void report() {
    System.out.println("wrong=" + wrong);
  }
}
