package io.turnout.bridge;

import io.turnout.bus.Message;

/** An event as it goes to the broker. */
record Outgoing(long sequence, Message message) {}
