package io.turnout.server.cli;

import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import org.jspecify.annotations.Nullable;

/** What a command has of the process around it. */
interface Terminal {
    /** Returns standard input. Closing it ends a read that is waiting. */
    InputStream in();

    /** Returns where results go. Unlike {@link System#out}, it reports a failed write. */
    OutputStream out();

    /** Returns where progress and messages go. */
    PrintStream err();

    /** Tells whether a person is watching {@link #err}. */
    boolean showsProgress();

    /** Asks a person for something that is not shown as it is typed. Returns null if there is no terminal. */
    @Nullable
    String askSecret(String prompt);

    /** Has SIGINT and SIGTERM run this, on another thread, in place of ending the process. */
    void onStop(Runnable stop);
}
