package dev.pilotlight.orders;

import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;

@RestController
class OrderController {
  private final JdbcTemplate database;

  OrderController(JdbcTemplate database) {
    this.database = database;
  }

  @GetMapping("/customers/{id}/orders")
  Object orders(@PathVariable int id) {
    return database.queryForList(
        "select product, count(*) orders, sum(cents) cents from orders where customer = ? group by"
            + " product order by cents desc limit 20",
        id % 100);
  }

  /** One caller at a time, so that there is a lock to wait for. */
  @GetMapping("/revenue/{customer}")
  synchronized Object revenue(@PathVariable int customer) {
    return database.queryForList(
        "select sum(cents) cents from orders where customer between ? and ?",
        customer % 90,
        customer % 90 + 10);
  }
}
