package io.turnout.bridge;

import io.turnout.bus.Destination;
import io.turnout.bus.Message;
import io.turnout.engine.spi.PrivateFiles;
import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.CRC32C;
import java.util.zip.CheckedOutputStream;

/**
 * One file of a spool. Each event is its sequence and then its key, properties and body, each after its length. A CRC-32C
 * of them all ends the file.
 */
final class SpoolFile {
    private static final int FIXED_BYTES = Long.BYTES + Short.BYTES + 2 * Integer.BYTES;

    private SpoolFile() {}

    /** Returns about how much of a file an event takes. */
    static long bytesOf(Outgoing event) {
        Message message = event.message();
        return (long) FIXED_BYTES
                + message.destination().key().length()
                + message.encodedProperties().length
                + message.body().length;
    }

    /** Returns once the file is on disk. */
    static void write(Path file, List<Outgoing> events) throws IOException {
        PrivateFiles.write(file, stream -> {
            CRC32C checksum = new CRC32C();
            DataOutputStream out =
                    new DataOutputStream(new CheckedOutputStream(new BufferedOutputStream(stream), checksum));
            for (Outgoing event : events) {
                out.writeLong(event.sequence());
                out.writeUTF(event.message().destination().key());
                writeBytes(out, event.message().encodedProperties());
                writeBytes(out, event.message().body());
            }
            out.writeInt((int) checksum.getValue());
            out.flush();
        });
    }

    static List<Outgoing> read(Path file, String exchange) throws IOException {
        byte[] bytes = Files.readAllBytes(file);
        int length = bytes.length - Integer.BYTES;
        CRC32C checksum = new CRC32C();
        checksum.update(bytes, 0, Math.max(0, length));
        if (length <= 0 || ByteBuffer.wrap(bytes).getInt(length) != (int) checksum.getValue()) {
            throw new IOException(file + " is damaged; delete it to give up its events");
        }
        List<Outgoing> events = new ArrayList<>();
        DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes, 0, length));
        while (in.available() > 0) {
            long sequence = in.readLong();
            Destination destination = new Destination(exchange, in.readUTF());
            events.add(new Outgoing(sequence, new Message(destination, readBytes(in), readBytes(in))));
        }
        return events;
    }

    private static void writeBytes(DataOutputStream out, byte[] bytes) throws IOException {
        out.writeInt(bytes.length);
        out.write(bytes);
    }

    private static byte[] readBytes(DataInputStream in) throws IOException {
        byte[] bytes = new byte[in.readInt()];
        in.readFully(bytes);
        return bytes;
    }
}
