package io.turnout.transport.amqp;

/** Reads the flags that a method packs into one octet. */
final class Bits {
    private Bits() {}

    /** Tells whether the flag at this place in the method's list of them, counted from 0, is set. */
    static boolean isSet(int octet, int place) {
        return (octet >> place & 1) != 0;
    }
}
