package io.turnout.journal.internal.write;

/** The logger of everything that writes. */
final class Log {
    static final System.Logger LOG = System.getLogger("io.turnout.journal");

    private Log() {}
}
