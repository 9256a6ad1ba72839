package io.turnout.broker;

import org.jspecify.annotations.Nullable;

/** Another way to log in, such as with a token. It runs on the event loop, so it must not wait. */
@FunctionalInterface
public interface LoginHook {
    /** Returns the name of the user that these credentials prove, or null to have the password checked as usual. */
    @Nullable
    String identify(String login, String password);
}
