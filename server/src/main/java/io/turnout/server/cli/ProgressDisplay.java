package io.turnout.server.cli;

import io.turnout.journal.Progress;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import me.tongfei.progressbar.ConsoleProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;
import org.jspecify.annotations.Nullable;

/** A progress bar on standard error, which appears once a job has proved long, and only if someone is watching. */
final class ProgressDisplay implements Progress, AutoCloseable {
    private static final Duration DELAY = Duration.ofMillis(700);
    private static final int WIDTH = 78;

    private final Terminal terminal;
    private final String task;
    private final long startNanos = System.nanoTime();
    private boolean decided;
    private @Nullable ProgressBar shown;

    ProgressDisplay(Terminal terminal, String task) {
        this.terminal = terminal;
        this.task = task;
    }

    @Override
    public void onProgress(long doneBytes, long totalBytes) {
        if (!decided && System.nanoTime() - startNanos > DELAY.toNanos()) {
            decided = true;
            shown = terminal.showsProgress() ? show(doneBytes, totalBytes) : null;
        }
        if (shown != null) {
            shown.maxHint(totalBytes).stepTo(doneBytes);
        }
    }

    /** Returns a stream that moves the bar as it is read. The total is -1 if unknown. */
    InputStream following(InputStream stream, long totalBytes) {
        return new FilterInputStream(stream) {
            private long done;

            @Override
            public int read(byte[] target, int offset, int length) throws IOException {
                int count = super.read(target, offset, length);
                done += Math.max(count, 0);
                onProgress(done, totalBytes);
                return count;
            }
        };
    }

    @Override
    public void close() {
        if (shown != null) {
            shown.close();
        }
    }

    private ProgressBar show(long doneBytes, long totalBytes) {
        boolean small = totalBytes >= 0 && totalBytes < 20 << 20;
        return new ProgressBarBuilder()
                .setTaskName(task)
                .setInitialMax(totalBytes)
                .startsFrom(doneBytes, Duration.ofNanos(System.nanoTime() - startNanos))
                .setUnit(small ? " KiB" : " MiB", small ? 1 << 10 : 1 << 20)
                .setStyle(ProgressBarStyle.ASCII)
                .setUpdateIntervalMillis(200)
                .setConsumer(new ConsoleProgressBarConsumer(terminal.err(), WIDTH) {
                    @Override
                    public void accept(String bar) {
                        super.accept(bar);
                        terminal.err().print('\r'); // an event printed to the same terminal then covers the bar
                    }
                })
                .clearDisplayOnFinish()
                .build();
    }
}
