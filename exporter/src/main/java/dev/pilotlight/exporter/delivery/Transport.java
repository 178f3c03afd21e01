package dev.pilotlight.exporter.delivery;

/** Makes one attempt to send one request, and waits for the answer. */
interface Transport {
  Outcome send(byte[] body);
}
