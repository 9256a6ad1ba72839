package io.turnout.stress.clients;

import com.sun.management.UnixOperatingSystemMXBean;
import io.netty.util.internal.PlatformDependent;
import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;
import java.util.stream.Stream;

/** What a process holds. */
record Footprint(long heapKib, long directKib, long threads, long files) {
    /** Measures this process, which should have just collected its garbage. */
    static Footprint ofThisProcess() {
        long direct = ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class).stream()
                .filter(pool -> pool.getName().equals("direct"))
                .mapToLong(BufferPoolMXBean::getMemoryUsed)
                .sum();
        return new Footprint(
                ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() >> 10,
                (direct + Math.max(0, PlatformDependent.usedDirectMemory())) >> 10,
                ManagementFactory.getThreadMXBean().getThreadCount(),
                ((UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean())
                        .getOpenFileDescriptorCount());
    }

    /** Reads the numbers that {@link #toString} gives. */
    static Footprint parse(String text) {
        long[] numbers = Stream.of(text.split("\\D+"))
                .filter(digits -> !digits.isEmpty())
                .mapToLong(Long::parseLong)
                .toArray();
        return new Footprint(numbers[0], numbers[1], numbers[2], numbers[3]);
    }
}
