package io.turnout.bus.vip;

import io.turnout.bus.BusException;

/** The router or a peer answered with an error. */
public final class VipException extends BusException {
    /** The peer is not connected. */
    public static final int UNREACHABLE = 113;
    /** The peer has too many messages waiting. */
    public static final int PEER_FULL = 11;
    /** The message is malformed. */
    public static final int MALFORMED = 22;
    /** The sender may not do this. */
    public static final int FORBIDDEN = 13;
    /** The peer has no such subsystem. */
    public static final int UNKNOWN_SUBSYSTEM = 93;
    /** The peer exports no such method. */
    public static final int UNKNOWN_METHOD = -32601;
    /** The method threw. */
    public static final int METHOD_FAILED = -32000;
    /** No proxy leads to the instance. */
    public static final int UNKNOWN_INSTANCE = -32005;

    private static final long serialVersionUID = 1;

    private final int code;

    public VipException(int code, String message) {
        super(message);
        this.code = code;
    }

    static VipException from(VipMessage error) {
        int code = error.args().isEmpty() ? MALFORMED : error.args().get(0).asInt(MALFORMED);
        String peer = error.text(2).isEmpty() ? "the router" : error.text(2);
        return new VipException(code, error.text(1) + " (" + error.text(3) + " to " + peer + ")");
    }

    /** Returns VIP's error number, which is Linux's, or else JSON-RPC's, which is negative. */
    public int code() {
        return code;
    }
}
