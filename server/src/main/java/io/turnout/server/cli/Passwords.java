package io.turnout.server.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.turnout.broker.PasswordHash;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;

/** Takes a new password from a person or a pipe. An argument would show in the process list. */
final class Passwords {
    private static final int MOST_BYTES = 4096;

    private Passwords() {}

    static PasswordHash ask(Terminal terminal) throws IOException {
        String password = terminal.askSecret("Password: ");
        if (password == null) {
            password = firstLine(terminal);
        } else if (!password.equals(terminal.askSecret("Again: "))) {
            throw new IOException("the two passwords differ");
        }
        if (password.isEmpty()) {
            throw new IOException("the password is empty; type it, or give it as a line on standard input");
        } else if (password.contains("\uFFFD") || password.contains("\0")) {
            throw new IOException("the password is not UTF-8 text");
        }
        return PasswordHash.of(password);
    }

    private static String firstLine(Terminal terminal) throws IOException {
        ByteArrayOutputStream line = new ByteArrayOutputStream();
        InputStream in = terminal.in();
        for (int next = in.read(); next != -1 && next != '\n'; next = in.read()) {
            if (line.size() == MOST_BYTES) {
                throw new IOException("the password is longer than " + MOST_BYTES + " bytes");
            }
            line.write(next);
        }
        return line.toString(UTF_8).replaceFirst("^\uFEFF", "").replaceFirst("\r$", "");
    }
}
