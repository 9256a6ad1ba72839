package io.turnout.codec.stomp;

/**
 * The largest frame that a decoder takes.
 *
 * @param maxHeaders the most header lines, repeated ones included
 * @param maxHeadBytes the most bytes before the body: the command, every header and the blank line
 * @param maxBodyBytes the most bytes in the body
 */
public record StompLimits(int maxHeaders, int maxHeadBytes, int maxBodyBytes) {
    /** 256 headers in 64 KiB, and a body of 16 MiB. */
    public static final StompLimits DEFAULT = new StompLimits(256, 64 * 1024, 16 * 1024 * 1024);

    public StompLimits {
        if (maxHeaders <= 0 || maxHeadBytes <= 0 || maxBodyBytes < 0) {
            throw new IllegalArgumentException("the limits on headers must be positive, and on the body not negative");
        }
    }
}
