package io.turnout.journal.internal.store;

import io.turnout.journal.JournalException;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Path;

/** Words failures of the file system for users. */
public final class FileErrors {
    private FileErrors() {}

    public static JournalException failure(String attempt, Path path, IOException cause) {
        return new JournalException("cannot " + attempt + " " + path + ": " + reason(cause), cause);
    }

    /** Words a failure for users, since the message of many an {@link IOException} is just a path. */
    public static String reason(IOException cause) {
        String reason = cause instanceof FileSystemException failed ? failed.getReason() : cause.getMessage();
        if (reason == null) {
            reason = cause.getClass().getSimpleName().replace("Exception", "").replaceAll("\\B([A-Z])", " $1");
        }
        return reason;
    }
}
