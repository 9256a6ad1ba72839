package io.turnout.testsupport;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** An installed JDK of version 24 or later, for what the build's own JDK cannot show. */
public final class NewJdk {
    private static final Path INSTALLED = Path.of("/usr/lib/jvm");
    private static final Pattern NEW_VERSION = Pattern.compile("JAVA_VERSION=\"(2[4-9]|[3-9]\\d)");

    private NewJdk() {}

    /** As {@link Program#java}, on that JDK. */
    public static Program java(Object... arguments) {
        List<Object> command = new ArrayList<>(List.of(home().resolve("bin/java"), "-cp"));
        command.add(System.getProperty("java.class.path"));
        command.addAll(List.of(arguments));
        return Program.start(command.toArray());
    }

    private static Path home() {
        try (Stream<Path> homes = Files.list(INSTALLED)) {
            for (Path home : homes.sorted().toList()) {
                Path release = home.resolve("release");
                if (Files.exists(release)
                        && NEW_VERSION.matcher(Files.readString(release)).find()) {
                    return home;
                }
            }
            throw new IllegalStateException("this test needs a JDK of version 24 or later in " + INSTALLED);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
