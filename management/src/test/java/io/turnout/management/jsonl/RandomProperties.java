package io.turnout.management.jsonl;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.turnout.engine.properties.Property;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Random;

/** Makes any valid encoding of properties, as a client on the wire might, without the project's own builder. */
final class RandomProperties {
    private static final String TAGS = "tbBsuIilLfdDTSxAFV";
    private static final List<String> WORDS =
            List.of("", "a", "b", "c", "$long", "$other", "\"\\\n\0", "Þórður 😀", "\uFFFD", "x".repeat(200));

    private final Random random;

    RandomProperties(Random random) {
        this.random = random;
    }

    /** Returns at most 255 bytes, which are mostly text. */
    byte[] bytes() {
        return random.nextInt(20) == 0
                ? noise(random.nextInt(5))
                : WORDS.get(random.nextInt(WORDS.size())).getBytes(UTF_8);
    }

    byte[] next() {
        int flags = random.nextInt(1 << 14) << 2;
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        if (flags != 0) {
            out.write(flags >> 8);
            out.write(flags);
        }
        int flag = 0x8000;
        for (Property property : Property.values()) {
            if ((flags & flag) != 0) {
                out.writeBytes(
                        switch (property) {
                            case HEADERS -> container(true, 0);
                            case DELIVERY_MODE, PRIORITY -> noise(1);
                            case TIMESTAMP -> noise(8);
                            default -> shortString();
                        });
            }
            flag >>= 1;
        }
        return out.toByteArray();
    }

    private byte[] container(boolean named, int depth) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        for (int count = random.nextInt(4 - depth); count > 0; count--) {
            char tag = TAGS.charAt(random.nextInt(TAGS.length()));
            out.writeBytes(named ? shortString() : new byte[0]);
            out.write(tag);
            out.writeBytes(
                    switch (tag) {
                        case 't' -> new byte[] {(byte) random.nextInt(3)};
                        case 'b', 'B' -> noise(1);
                        case 's', 'u' -> noise(2);
                        case 'I', 'i', 'f' -> noise(4);
                        case 'D' -> noise(5);
                        case 'l' ->
                            ByteBuffer.allocate(8)
                                    .putLong(random.nextLong() >> random.nextInt(64))
                                    .array();
                        case 'L', 'd', 'T' -> noise(8);
                        case 'S', 'x' -> sized(bytes());
                        case 'A', 'F' -> container(tag == 'F', depth + 1);
                        default -> noise(0);
                    });
        }
        return sized(out.toByteArray());
    }

    private byte[] shortString() {
        byte[] text = bytes();
        return ByteBuffer.allocate(1 + text.length)
                .put((byte) text.length)
                .put(text)
                .array();
    }

    private byte[] noise(int length) {
        byte[] bytes = new byte[length];
        random.nextBytes(bytes);
        return bytes;
    }

    private static byte[] sized(byte[] content) {
        return ByteBuffer.allocate(4 + content.length)
                .putInt(content.length)
                .put(content)
                .array();
    }
}
