package io.turnout.testsupport;

import java.util.List;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Fails a test class that leaves one of Netty's buffers unreleased. JUnit finds it in each module that uses this one. */
public final class LeakGuard implements BeforeAllCallback, BeforeEachCallback, AfterAllCallback {
    /** The tag of a test or class that counts Netty's garbage. Tracking makes some, so it is off for these. */
    public static final String COUNTS_GARBAGE = "counts-garbage";

    @Override
    public void beforeAll(ExtensionContext context) {
        beforeEach(context);
    }

    @Override
    public void beforeEach(ExtensionContext context) {
        Leaks.track(!context.getTags().contains(COUNTS_GARBAGE));
    }

    @Override
    public void afterAll(ExtensionContext context) throws InterruptedException {
        Leaks.track(true);
        List<String> leaks = Leaks.collect();
        if (!leaks.isEmpty()) {
            throw new AssertionError("buffers were never released:" + String.join("\n", leaks));
        }
    }
}
