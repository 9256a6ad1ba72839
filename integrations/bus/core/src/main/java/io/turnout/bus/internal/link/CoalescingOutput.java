package io.turnout.bus.internal.link;

import io.turnout.bus.spi.Threads;
import java.io.IOException;
import java.io.OutputStream;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * A socket's output that joins writes which follow each other closely into one system call. A write after a pause goes
 * out on the caller's thread at once; those that keep coming are left to a pooled thread. Safe for any thread.
 */
public final class CoalescingOutput extends OutputStream {
    private static final int BUFFER_BYTES = 128 * 1024;
    private static final long PAUSE_NS = 20_000;

    /** After this many writes in a row, more are likely, and a short sleep gathers them more cheaply than a wake-up for each few. */
    private static final int STREAM = 32;

    private static final long GATHER_NS = 50_000;
    private static final int ENOUGH_BYTES = 16 * 1024;

    private final OutputStream socket;
    private byte[] filling = new byte[BUFFER_BYTES];
    private byte[] leaving = new byte[BUFFER_BYTES];
    private int filled;
    private long streak;
    private boolean writing;
    private long lastWrite = System.nanoTime();
    private @Nullable IOException failure;

    public CoalescingOutput(OutputStream socket) {
        this.socket = socket;
    }

    @Override
    public void write(int value) throws IOException {
        write(new byte[] {(byte) value}, 0, 1);
    }

    /** Writes bytes. A write larger than the buffer may be mixed with another thread's. */
    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        for (int done = 0; done < length; done += BUFFER_BYTES) {
            if (append(bytes, offset + done, Math.min(BUFFER_BYTES, length - done)) && writeOnce()) {
                Threads.POOL.execute(this::writeAll);
            }
        }
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }

    /** Returns whether the caller is now the one who writes. */
    private synchronized boolean append(byte[] bytes, int offset, int length) throws IOException {
        boolean interrupted = false;
        while (filled + length > BUFFER_BYTES && failure == null) {
            try {
                wait();
            } catch (InterruptedException e) { // giving up in the middle of a frame would break the stream
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        if (failure != null) {
            throw new IOException(failure);
        }
        System.arraycopy(bytes, offset, filling, filled, length);
        filled += length;
        streak++;
        if (writing) {
            return false;
        }
        writing = true;
        if (System.nanoTime() - lastWrite > PAUSE_NS) {
            streak = 0;
            return true;
        }
        Threads.POOL.execute(this::writeAll);
        return false;
    }

    private void writeAll() {
        do {
            if (isWorthGathering()) {
                LockSupport.parkNanos(GATHER_NS);
            }
        } while (writeOnce());
    }

    private synchronized boolean isWorthGathering() {
        return streak >= STREAM && filled < ENOUGH_BYTES;
    }

    /** Writes what waits, and returns whether more has come meanwhile. */
    private boolean writeOnce() {
        byte[] bytes;
        int count;
        synchronized (this) {
            bytes = filling;
            count = filled;
            filling = leaving;
            leaving = bytes;
            filled = 0;
            notifyAll();
        }
        IOException fault = null;
        try {
            socket.write(bytes, 0, count);
        } catch (IOException e) { // the reading side reports the loss, and with the broker's reason if it gave one
            fault = e;
        }
        synchronized (this) {
            failure = fault;
            lastWrite = System.nanoTime();
            writing = filled > 0 && fault == null;
            notifyAll();
            return writing;
        }
    }
}
