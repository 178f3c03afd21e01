package dev.pilotlight.exporter.model;

/** What a number measures, and in which unit. */
public record ValueType(String type, String unit) {}
