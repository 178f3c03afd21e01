package dev.pilotlight.agent.sampling;

/**
 * What the agent used over a window, by its own estimate, in CPU seconds a second.
 *
 * @param samplingCores the part that falls as the intervals widen
 * @param budgetCores what it may use, which is infinite with the governor off
 */
public record Cost(double cores, double samplingCores, double budgetCores) {}
