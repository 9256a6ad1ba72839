package io.turnout.server.cli;

import io.turnout.bus.BusException;
import io.turnout.journal.JournalDamagedException;
import io.turnout.journal.JournalException;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import picocli.CommandLine;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.UnmatchedArgumentException;

/** Turns what went wrong into one plain line and an exit code. Only a bug gets a stack trace. */
final class Failures {
    private Failures() {}

    static int misuse(ParameterException misuse, String[] unused) {
        CommandLine command = misuse.getCommandLine();
        PrintWriter err = command.getErr();
        // A misplaced argument is quoted, and may be an address with a password.
        err.println("turnout: " + String.valueOf(misuse.getMessage()).replaceAll("://[^ ]*@", "://...@"));
        if (!command.getSubcommands().isEmpty()) {
            command.usage(err);
        } else if (!UnmatchedArgumentException.printSuggestions(misuse, err)) {
            err.println("See '" + command.getCommandSpec().qualifiedName() + " --help'.");
        }
        return ExitCode.USAGE;
    }

    static int failure(Exception failure, CommandLine command, ParseResult unused) throws Exception {
        if (isClosedPipe(failure)) {
            return ExitCode.OK;
        }
        boolean expected = failure instanceof IOException
                || failure instanceof UncheckedIOException
                || failure instanceof JournalException
                || failure instanceof BusException
                || failure instanceof IllegalArgumentException
                || failure instanceof IllegalStateException;
        if (!expected) {
            throw failure;
        }
        command.getErr().println("turnout: " + describe(failure));
        return ExitCode.SOFTWARE;
    }

    static String describe(Throwable failure) {
        if (failure instanceof NoSuchFileException missing) {
            return missing.getFile() + ": no such file";
        }
        if (failure instanceof AccessDeniedException denied) {
            return denied.getFile() + ": permission denied";
        }
        if (failure instanceof JournalDamagedException) {
            return failure.getMessage() + "; 'turnout journal salvage DIR NEW' saves what is intact";
        }
        Throwable cause = failure.getCause();
        if (cause != null && cause.toString().equals(failure.getMessage())) {
            return describe(cause);
        }
        return failure.getMessage() == null ? failure.toString() : failure.getMessage();
    }

    /** The reader of the output, such as {@code head}, has closed it, which is no failure. */
    private static boolean isClosedPipe(Throwable failure) {
        Throwable cause = failure.getCause();
        return failure instanceof Printer.OutputClosedException || (cause != null && isClosedPipe(cause));
    }
}
