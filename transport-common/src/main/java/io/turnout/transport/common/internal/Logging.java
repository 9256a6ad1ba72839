package io.turnout.transport.common.internal;

/** The module's one logger, under the name that users configure. */
public final class Logging {
    public static final System.Logger LOG = System.getLogger("io.turnout.transport.common.WireServer");

    private Logging() {}
}
