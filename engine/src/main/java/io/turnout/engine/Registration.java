package io.turnout.engine;

/** A listener's place in an engine. Closing it ends the calls. */
public interface Registration extends AutoCloseable {
    @Override
    void close();
}
