package io.turnout.bridge;

import io.turnout.bus.Destination;
import io.turnout.bus.Message;
import io.turnout.bus.spi.Json;
import io.turnout.engine.spi.PrivateFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A directory of refused messages, a numbered file for each, where they wait so that later ones can pass. */
record RefusedFiles(Path directory) {
    private static final int DIGITS = 19;
    private static final Pattern NAME = Pattern.compile("\\d{" + DIGITS + "}\\.json");

    @SuppressWarnings("ArrayRecordComponent") // only written and read as JSON
    private record Kept(String key, String refusal, byte[] propertiesBase64, byte[] bodyBase64) {}

    /** Returns the message's file, once that is on disk. */
    Path write(long number, Message message, String refusal) throws IOException {
        Path file = directory.resolve(String.format(Locale.ROOT, "%0" + DIGITS + "d.json", number));
        Kept kept = new Kept(message.destination().key(), refusal, message.encodedProperties(), message.body());
        PrivateFiles.write(file, out -> Json.MAPPER.writeValue(out, kept));
        return file;
    }

    Message read(Path file, String exchange) throws IOException {
        Kept kept = Json.MAPPER.readValue(file.toFile(), Kept.class);
        return new Message(new Destination(exchange, kept.key()), kept.propertiesBase64(), kept.bodyBase64());
    }

    /** Returns the files, oldest first. */
    List<Path> files() throws IOException {
        try (Stream<Path> files = Files.exists(directory) ? Files.list(directory) : Stream.empty()) {
            return files.filter(file -> NAME.matcher(nameOf(file)).matches())
                    .sorted()
                    .toList();
        }
    }

    static long numberOf(Path file) {
        return Long.parseLong(nameOf(file), 0, DIGITS, 10);
    }

    private static String nameOf(Path file) {
        return String.valueOf(file.getFileName());
    }
}
