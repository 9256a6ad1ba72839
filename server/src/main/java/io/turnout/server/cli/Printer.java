package io.turnout.server.cli;

import io.turnout.engine.Event;
import io.turnout.engine.EventHandler;
import io.turnout.management.jsonl.EventWriter;
import java.io.Closeable;
import java.io.Flushable;
import java.io.IOException;

/** Prints events on standard output. */
final class Printer implements EventHandler, Flushable, Closeable {
    private final EventWriter writer;
    private boolean failed;

    /** The reader of standard output has gone. */
    static final class OutputClosedException extends IOException {
        private static final long serialVersionUID = 1;

        OutputClosedException(IOException cause) {
            super("standard output was closed", cause);
        }
    }

    Printer(Terminal terminal) throws IOException {
        writer = new EventWriter(terminal.out());
    }

    @Override
    public void onEvent(Event event) throws IOException {
        try {
            writer.write(event);
        } catch (IOException e) {
            throw explain(e);
        }
    }

    @Override
    public void flush() throws IOException {
        try {
            writer.flush();
        } catch (IOException e) {
            throw explain(e);
        }
    }

    @Override
    public void close() throws IOException {
        if (!failed) {
            flush();
        }
    }

    private IOException explain(IOException failure) {
        failed = true;
        return "Broken pipe".equals(failure.getMessage())
                ? new OutputClosedException(failure)
                : new IOException("cannot write the output: " + failure.getMessage(), failure);
    }
}
