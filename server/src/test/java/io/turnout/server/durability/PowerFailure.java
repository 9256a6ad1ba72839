package io.turnout.server.durability;

import io.turnout.testsupport.Scratch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeSet;

/**
 * Leaves of a dead server's directory what a power failure could: all that was synced, and of the rest either nothing
 * or a random choice of names, lengths and pages.
 */
final class PowerFailure {
    private static final int PAGE_BYTES = 4096;

    private final SyncedCopy synced;
    private final SplittableRandom random;
    private final double survivingShare;
    private final List<Path> folders = new ArrayList<>();
    private final Map<Path, byte[]> files = new HashMap<>();

    private PowerFailure(SyncedCopy synced, SplittableRandom random, double survivingShare) {
        this.synced = synced;
        this.random = random;
        this.survivingShare = survivingShare;
    }

    /** Afterwards, all that is left counts as synced. */
    static void strike(Path disk, SyncedCopy synced, SplittableRandom random, double survivingShare)
            throws IOException {
        PowerFailure failure = new PowerFailure(synced, random, survivingShare);
        failure.choose(disk);
        new Scratch(disk).close();
        new Scratch(synced.directory()).close();
        Files.createDirectory(synced.directory());
        for (Path folder : failure.folders) {
            Files.createDirectory(folder);
        }
        for (Map.Entry<Path, byte[]> file : failure.files.entrySet()) {
            synced.around(Files.write(file.getKey(), file.getValue()), () -> {});
        }
        for (Path folder : failure.folders) {
            synced.around(folder, () -> {});
        }
    }

    private void choose(Path folder) throws IOException {
        folders.add(folder);
        Map<String, String> before = synced.namesSynced(folder);
        Map<String, String> now = synced.namesNow(folder);
        Set<String> names = new TreeSet<>(before.keySet());
        names.addAll(now.keySet());
        for (String name : names) {
            String inode = (survives() ? now : before).get(name);
            if (SyncedCopy.FOLDER.equals(inode)) {
                choose(folder.resolve(name));
            } else if (inode != null) {
                files.put(folder.resolve(name), mix(synced.bytesSynced(inode), synced.bytesNow(inode)));
            }
        }
    }

    private byte[] mix(byte[] before, byte[] now) {
        byte[] left = Arrays.copyOf(before, (survives() ? now : before).length);
        int length = Math.min(left.length, now.length);
        for (int at = 0; at < length; at += PAGE_BYTES) {
            if (survives()) {
                System.arraycopy(now, at, left, at, Math.min(PAGE_BYTES, length - at));
            }
        }
        return left;
    }

    private boolean survives() {
        return random.nextDouble() < survivingShare;
    }
}
