package dev.pilotlight.demo;

import java.util.List;
import java.util.stream.IntStream;

/** The planted hot spot: every search compares the query with every product. */
final class Catalog {
  private final List<String> products =
      IntStream.range(0, 5_000).mapToObj(number -> "storm-lantern-" + number).toList();

  String search(String query) {
    String best = "";
    int bestDistance = Integer.MAX_VALUE;
    for (String product : products) {
      int distance = editDistance(query, product);
      if (distance < bestDistance) {
        bestDistance = distance;
        best = product;
      }
    }
    return best;
  }

  private static int editDistance(String from, String to) {
    int[] costs = new int[to.length() + 1];
    for (int j = 0; j < costs.length; j++) {
      costs[j] = j;
    }
    for (int i = 1; i <= from.length(); i++) {
      int diagonal = costs[0];
      costs[0] = i;
      for (int j = 1; j < costs.length; j++) {
        int replaced = diagonal + (from.charAt(i - 1) == to.charAt(j - 1) ? 0 : 1);
        diagonal = costs[j];
        costs[j] = Math.min(replaced, 1 + Math.min(costs[j], costs[j - 1]));
      }
    }
    return costs[to.length()];
  }
}
