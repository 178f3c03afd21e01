package dev.pilotlight.exporter.model;

/** The span that a sample belongs to, as 32 and 16 lower-case hexadecimal digits. */
public record SpanLink(String traceId, String spanId) {}
