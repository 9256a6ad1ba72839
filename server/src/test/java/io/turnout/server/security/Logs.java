package io.turnout.server.security;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;
import java.util.logging.StreamHandler;

/** All that Turnout logs, at any level, until this is closed. */
public final class Logs implements AutoCloseable {
    private final Logger logger = Logger.getLogger("io.turnout");
    private final Level earlier = logger.getLevel();
    private final ByteArrayOutputStream written = new ByteArrayOutputStream();
    private final StreamHandler handler = new StreamHandler(written, new SimpleFormatter());

    public Logs() {
        handler.setLevel(Level.ALL);
        logger.setLevel(Level.ALL);
        logger.addHandler(handler);
    }

    public String text() {
        handler.flush();
        return written.toString(UTF_8);
    }

    @Override
    public void close() {
        logger.removeHandler(handler);
        logger.setLevel(earlier);
    }
}
