package io.turnout.server.durability;

import io.turnout.testsupport.Program;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** A small file system in memory, which outlasts the servers that use it. It takes user namespaces, but not root. */
public record Volume(Program holder, Path directory) implements AutoCloseable {
    /** Mounts one over a directory, for those started with the {@link #launcher}. Returns none if the system forbids that. */
    public static Optional<Volume> mount(Path directory, int mebibytes) {
        String script = "unshare --map-root-user --mount mount -t tmpfs tmpfs \"$0\" || echo refused";
        if (!Program.start("sh", "-c", script, directory).output().isEmpty()) {
            return Optional.empty();
        }
        // The holder waits for its input to end, so it goes with this process.
        String mount = "mount -t tmpfs -o size=" + mebibytes + "m tmpfs \"$0\" && echo mounted && exec cat";
        Program holder = Program.start("unshare", "--map-root-user", "--mount", "sh", "-c", mount, directory);
        holder.awaitLine("mounted");
        return Optional.of(new Volume(holder, directory));
    }

    /** Counts the space that is in use, since the file being written is longer than that. */
    public static long bytesIn(Path directory) {
        String sizes = Program.start("du", "-sk", directory).result().stdout();
        return Long.parseLong(sizes.split("\\s", 2)[0]) << 10;
    }

    public List<Object> launcher() {
        return List.of("nsenter", "--target", holder.process().pid(), "--user", "--mount", "--preserve-credentials");
    }

    /** Returns where this process sees the volume. */
    public Path fromOutside() {
        return Path.of("/proc/" + holder.process().pid() + "/root" + directory);
    }

    @Override
    public void close() {
        holder.close();
    }
}
