package io.turnout.codec.stomp;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One side's {@code heart-beat} header. 0 stands for never.
 *
 * @param sendMillis how often this side sends
 * @param receiveMillis how often it wants to hear from the other
 */
public record HeartBeats(long sendMillis, long receiveMillis) {
    public static final HeartBeats NONE = new HeartBeats(0, 0);

    private static final Pattern FORM = Pattern.compile(" *(\\d{1,10}) *, *(\\d{1,10}) *");

    /**
     * Reads the header, whose absence means no heart-beats.
     *
     * @throws StompException if it is not two numbers
     */
    public static HeartBeats parse(@Nullable String header) {
        if (header == null) {
            return NONE;
        }
        Matcher numbers = FORM.matcher(header);
        if (!numbers.matches()) {
            throw new StompException("heart-beat must be two numbers such as '10000,10000', not '" + header + "'");
        }
        return new HeartBeats(Long.parseLong(numbers.group(1)), Long.parseLong(numbers.group(2)));
    }

    /** Returns the intervals that this side keeps to, given the other side's header. */
    public HeartBeats agreedWith(HeartBeats other) {
        return new HeartBeats(slower(sendMillis, other.receiveMillis), slower(receiveMillis, other.sendMillis));
    }

    /** Returns the header's value. */
    @Override
    public String toString() {
        return sendMillis + "," + receiveMillis;
    }

    private static long slower(long one, long other) {
        return one == 0 || other == 0 ? 0 : Math.max(one, other);
    }
}
