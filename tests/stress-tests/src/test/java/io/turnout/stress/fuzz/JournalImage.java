package io.turnout.stress.fuzz;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A journal's files in memory. */
record JournalImage(Map<Path, byte[]> files, List<JournalPart> parts, boolean resealed) {
    static JournalImage read(Path directory) throws IOException {
        Map<Path, byte[]> files = new TreeMap<>();
        try (Stream<Path> tree = Files.walk(directory)) {
            for (Path file : tree.filter(Files::isRegularFile).toList()) {
                if (!file.toString().endsWith(".cq4t")) { // Chronicle's own, which no reader needs
                    files.put(directory.relativize(file), Files.readAllBytes(file));
                }
            }
        }
        List<JournalPart> parts = new ArrayList<>();
        files.forEach((name, bytes) -> parts.addAll(JournalPart.in(name, bytes)));
        return new JournalImage(files, parts, false);
    }

    /** Returns a copy with bytes of some parts changed and, if resealed, with checksums that agree. */
    JournalImage changed(Choices choices, Predicate<JournalPart> eligible, boolean reseal) {
        Map<Path, byte[]> copy = copyOfFiles();
        List<JournalPart> targets = parts.stream().filter(eligible).toList();
        while (choices.remain()) {
            JournalPart part = choices.of(targets);
            byte[] file = copy.get(part.file());
            int at = part.start() + choices.below(part.length());
            int count = Math.min(1 << choices.below(4), part.start() + part.length() - at);
            byte value = (byte) choices.below(256);
            for (int i = 0; i < count; i++) {
                file[at + i] = value;
            }
            if (reseal) {
                part.reseal(ByteBuffer.wrap(file));
            }
        }
        return new JournalImage(copy, parts, reseal);
    }

    /** Returns a copy with one byte changed, and checksums that agree. */
    JournalImage changed(JournalPart part, int offset, byte value) {
        Map<Path, byte[]> copy = copyOfFiles();
        part.reseal(ByteBuffer.wrap(copy.get(part.file())).put(part.start() + offset, value));
        return new JournalImage(copy, parts, true);
    }

    private Map<Path, byte[]> copyOfFiles() {
        Map<Path, byte[]> copy = new TreeMap<>();
        files.forEach((name, bytes) -> copy.put(name, bytes.clone()));
        return copy;
    }

    void write(Path directory) throws IOException {
        for (Map.Entry<Path, byte[]> file : files.entrySet()) {
            Path path = directory.resolve(file.getKey());
            Files.createDirectories(path.getParent());
            Files.write(path, file.getValue());
        }
    }
}
