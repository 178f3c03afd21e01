package dev.pilotlight.orders;

import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.web.server.context.WebServerInitializedEvent;
import org.springframework.context.event.EventListener;

/** A Spring Boot service on an in-memory H2 database. It prints the port that it was given. */
@SpringBootApplication
public class OrdersApplication {
  public static void main(String[] arguments) {
    SpringApplication.run(OrdersApplication.class, arguments);
  }

  @EventListener
  void announce(WebServerInitializedEvent event) {
    System.out.println("port=" + event.getWebServer().getPort());
  }
}
