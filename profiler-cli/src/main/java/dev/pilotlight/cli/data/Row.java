package dev.pilotlight.cli.data;

import java.util.List;
import java.util.Map;

/** A stack of function names, leaf first, and its total. */
public record Row(List<String> stack, Map<String, String> labels, long value) {}
