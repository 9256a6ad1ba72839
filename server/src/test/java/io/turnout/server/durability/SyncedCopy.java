package io.turnout.server.durability;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/**
 * All that a disk has promised to keep: each file's bytes, and each directory's names, as they were when the last sync
 * of it that returned began. Files are known by inode, and a link keeps each alive, so a deleted one can come back.
 */
record SyncedCopy(Path directory) {
    /** Stands in a listing for the inode of a directory, which is known by its path. */
    static final String FOLDER = "folder";

    private static final Map<Path, Object> LOCKS = new ConcurrentHashMap<>();

    /** A call to the system. */
    interface Sync {
        void run() throws IOException;
    }

    /** Runs a sync, and then notes what was there before it. */
    void around(Path path, Sync sync) throws IOException {
        synchronized (LOCKS.computeIfAbsent(path, any -> new Object())) {
            boolean folder = Files.isDirectory(path);
            Path copy = folder ? listingOf(path) : directory.resolve(pin(path));
            Path draft = Path.of(copy + ".draft");
            if (folder) {
                Files.write(
                        draft,
                        namesNow(path).entrySet().stream().map(Object::toString).toList());
            } else {
                Files.write(draft, Files.readAllBytes(path));
            }
            sync.run();
            Files.move(draft, copy, StandardCopyOption.ATOMIC_MOVE);
        }
    }

    /** Returns the inode of each name that a directory has now. */
    Map<String, String> namesNow(Path folder) throws IOException {
        Map<String, String> names = new TreeMap<>();
        String[] listed = folder.toFile().list();
        for (String name : listed == null ? new String[0] : listed) {
            try {
                names.put(name, Files.isDirectory(folder.resolve(name)) ? FOLDER : pin(folder.resolve(name)));
            } catch (NoSuchFileException deletedMeanwhile) {
                // The sync has yet to begin, so it covers that.
            }
        }
        return names;
    }

    Map<String, String> namesSynced(Path folder) throws IOException {
        return new String(bytesOf(listingOf(folder)), UTF_8)
                .lines()
                .map(line -> line.split("=", 2))
                .collect(Collectors.toMap(words -> words[0], words -> words[1]));
    }

    byte[] bytesNow(String inode) throws IOException {
        return Files.readAllBytes(directory.resolve(inode + ".link"));
    }

    byte[] bytesSynced(String inode) throws IOException {
        return bytesOf(directory.resolve(inode));
    }

    private String pin(Path file) throws IOException {
        String inode = Files.getAttribute(file, "unix:ino").toString();
        try {
            Files.createLink(directory.resolve(inode + ".link"), file);
        } catch (FileAlreadyExistsException pinned) {
            // By an earlier sync.
        }
        return inode;
    }

    private Path listingOf(Path folder) {
        return directory.resolve(folder.normalize().toString().replace('/', '_'));
    }

    private static byte[] bytesOf(Path copy) throws IOException {
        return Files.exists(copy) ? Files.readAllBytes(copy) : new byte[0];
    }
}
