package io.turnout.benchmarks.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.util.Map;
import java.util.TreeMap;

/** Builds big-endian bytes, outside the measured path. */
final class Bytes {
    private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();

    static Bytes of(String text) {
        return new Bytes().raw(text.getBytes(UTF_8));
    }

    Bytes u8(int value) {
        bytes.write(value);
        return this;
    }

    Bytes u16(int value) {
        return u8(value >>> 8).u8(value);
    }

    Bytes u32(int value) {
        return u16(value >>> 16).u16(value);
    }

    Bytes u64(long value) {
        return u32((int) (value >>> 32)).u32((int) value);
    }

    Bytes raw(byte[] value) {
        bytes.writeBytes(value);
        return this;
    }

    Bytes raw(Bytes value) {
        return raw(value.toArray());
    }

    Bytes shortText(String value) {
        Bytes text = of(value);
        return u8(text.size()).raw(text);
    }

    /** Appends an AMQP field table of texts and integers. */
    Bytes table(Map<String, ?> fields) {
        Bytes entries = new Bytes();
        new TreeMap<>(fields).forEach((name, value) -> {
            if (value instanceof Integer number) {
                entries.shortText(name).u8('I').u32(number);
            } else {
                entries.shortText(name).u8('S').sized(of(value.toString()));
            }
        });
        return sized(entries);
    }

    /** Appends bytes after their length in 32 bits. */
    Bytes sized(Bytes value) {
        return u32(value.size()).raw(value);
    }

    int size() {
        return bytes.size();
    }

    byte[] toArray() {
        return bytes.toByteArray();
    }
}
