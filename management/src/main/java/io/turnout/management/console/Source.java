package io.turnout.management.console;

import io.turnout.broker.User;
import java.util.function.BooleanSupplier;

/** Who wants to read which events. */
record Source(User user, BooleanSupplier stillLoggedIn, String virtualHost, String exchange, String pattern) {}
