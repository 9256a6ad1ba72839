package io.turnout.engine.internal.dispatch;

import io.turnout.engine.Overflow;
import io.turnout.engine.internal.match.PaddedKey;
import io.turnout.engine.internal.route.Intake;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The own ring of an isolated subscription or a group: copies of the events that its members have yet to handle.
 *
 * <p>It uses a monitor, since {@code java.util.concurrent}'s locks allocate when contended.
 */
@SuppressWarnings("NonAtomicVolatileUpdate") // written under the monitor, volatile for those who only read
final class Mailbox {
    static final long MAX_BYTES = 64L << 20;

    final SubscriptionPlan plan;
    /** The queue of every member, unless each has its own keys. */
    final EntryQueue commonQueue = new EntryQueue();

    private final Runnable onRoom;
    private final List<Member> members = new ArrayList<>();
    private final List<Entry> beingHandled = new ArrayList<>();
    private final List<Entry> spent = new ArrayList<>();
    /** Closing mailboxes of the same group, whose events must be handled first for each key to stay in order. */
    private final List<Mailbox> predecessors;

    private final LatestByKey latest = new LatestByKey();
    private final PaddedKey key = new PaddedKey();
    private volatile int size;
    private volatile long bytes;
    private volatile long dropped;
    /** The sequence of the last event that was taken in or dropped. */
    private volatile long lastReceived = -1;
    /** Events up to this sequence, and one more, are taken in even if the mailbox is full. */
    private volatile long unboundedUpTo = -1;

    private volatile boolean sealed;
    private volatile long missed;
    private volatile boolean anySleeping;

    Mailbox(SubscriptionPlan plan, List<Mailbox> predecessors, Runnable onRoom) {
        this.predecessors = new ArrayList<>(predecessors);
        this.plan = plan;
        this.onRoom = onRoom;
    }

    int size() {
        return size;
    }

    long dropped() {
        return dropped + missed;
    }

    /** Returns how many events were still on their way when the mailbox was sealed. */
    long missed() {
        return missed;
    }

    long lastReceived() {
        return lastReceived;
    }

    /** Tells whether no more entries will come. */
    boolean isSealed() {
        return sealed;
    }

    /** Takes in nothing more, and counts what was still on its way. */
    synchronized void seal(Intake intake) {
        if (!sealed) {
            missed = intake.countAfter(lastReceived);
            sealed = true;
        }
    }

    /** Tells whether an event offered now would be taken, or dropped by the policy. */
    boolean accepts() {
        return plan.overflow() != Overflow.BLOCK || !isFull() || lastReceived < unboundedUpTo;
    }

    boolean dropsNewest() {
        return plan.overflow() == Overflow.DROP_NEWEST && isFull();
    }

    synchronized void countDropped(long sequence) {
        if (!sealed) {
            dropped++;
            lastReceived = sequence;
        }
    }

    /** Takes in the entries, and gives the pool those that are done with. */
    synchronized void receive(List<Entry> entries, EntryPool pool) {
        for (int i = 0; i < entries.size() && !sealed; i++) {
            add(entries.get(i));
        }
        lastReceived = entries.get(entries.size() - 1).event.sequence();
        for (int i = 0; i < spent.size(); i++) {
            pool.giveBack(spent.get(i));
        }
        spent.clear();
    }

    private void add(Entry entry) {
        if (plan.byKey() || plan.overflow() == Overflow.KEEP_LATEST_PER_KEY) {
            entry.keyHash = (int) key.set(entry.event.key()).hash();
        }
        if (plan.overflow() == Overflow.KEEP_LATEST_PER_KEY) {
            Entry older = latest.put(entry);
            if (older != null && older.event.sequence() > Objects.requireNonNull(older.queue).roundEnd) {
                drop(older);
            }
        }
        while (size > 0 && mustDrop()) {
            drop(oldest());
        }
        queueFor(entry).add(entry);
        size++;
        bytes += entry.event.size();
    }

    /** Gives the member its next entry, if it has one, and marks its call as begun. */
    synchronized @Nullable Entry take(Member member) {
        Entry entry = nextFor(member);
        if (entry != null) {
            boolean wasFull = isFull();
            member.queue.beginRoundIfDue();
            remove(entry);
            beingHandled.add(entry);
            member.beginCall(entry.event.sequence());
            if (wasFull) {
                onRoom.run();
            }
        }
        return entry;
    }

    void finish(Entry entry) {
        synchronized (this) {
            beingHandled.remove(entry);
            spent.add(entry);
        }
        if (plan.byKey()) {
            wakeMembersWithWork();
        }
    }

    /** Call without any monitor, since a wake-up may run a user's executor. */
    void wakeMembersWithWork() {
        wakeMembersWithWork(Integer.MAX_VALUE);
    }

    void wakeMembersWithWork(int most) {
        Member member;
        for (int woken = 0; woken < most && anySleeping && (member = pickSleeperWithWork()) != null; woken++) {
            member.wake();
        }
    }

    /** Has the member woken when it has an entry. Returns false, asking for nothing, if it has one now. */
    synchronized boolean wakeOnEntry(Member member) {
        member.sleeping = nextFor(member) == null;
        anySleeping |= member.sleeping;
        return member.sleeping;
    }

    synchronized Member join(Member member) {
        members.add(member);
        reassignKeys(members);
        return member;
    }

    synchronized boolean hasOnly(Member member) {
        return members.equals(List.of(member));
    }

    /** Hands what waits for the member to the rest, or drops it if there is none. Returns whether that was the last. */
    synchronized boolean leave(Member member) {
        List<Member> before = List.copyOf(members);
        member.left = true;
        if (!members.remove(member)) {
            return false;
        }
        if (members.isEmpty()) {
            while (member.queue.first() != null) {
                drop(member.queue.first());
            }
            spent.clear();
            return true;
        }
        reassignKeys(before);
        return false;
    }

    /** Takes in the events up to this sequence however many wait, so that they do not hold up the engine's ring. */
    synchronized void unblockUpTo(long sequence) {
        if (sequence > unboundedUpTo) {
            unboundedUpTo = sequence;
            onRoom.run();
        }
    }

    /** Tells whether any member depends on a thread that is not the engine's, for which the engine cannot wait. */
    synchronized boolean hasPoller() {
        return members.stream().anyMatch(member -> !member.hasThread());
    }

    synchronized boolean hasThread() {
        return members.stream().anyMatch(Member::hasThread);
    }

    /** Tells whether the engine's own threads are done with the entries up to this sequence. */
    synchronized boolean hasHandled(long sequence) {
        for (Member member : members) {
            Entry next = member.queue.first();
            boolean waiting = next != null && next.event.sequence() <= sequence;
            if (member.hasThread() && (waiting || (member.isRunning() && member.lastCalled() <= sequence))) {
                return false;
            }
        }
        return true;
    }

    synchronized void forgetPredecessor(Mailbox ended) {
        predecessors.remove(ended);
    }

    synchronized List<Member> members() {
        return List.copyOf(members);
    }

    /** A key may have a second entry in the current round, and that one must not push another key out. */
    private boolean mustDrop() {
        return plan.overflow() == Overflow.KEEP_LATEST_PER_KEY
                ? latest.size() > plan.capacity() || bytes >= MAX_BYTES
                : plan.overflow() == Overflow.DROP_OLDEST && isFull();
    }

    private boolean isFull() {
        return size >= plan.capacity() || bytes >= MAX_BYTES;
    }

    private @Nullable Entry nextFor(Member member) {
        Entry entry = member.left || !predecessors.isEmpty() ? null : member.queue.first();
        for (int i = 0; entry != null && plan.byKey() && i < beingHandled.size(); i++) {
            if (beingHandled.get(i).keyHash == entry.keyHash) {
                return null; // the key has moved, and its last owner is not done with it
            }
        }
        return entry;
    }

    private synchronized @Nullable Member pickSleeperWithWork() {
        boolean othersSleep = false;
        for (int i = 0; i < members.size(); i++) {
            Member member = members.get(i);
            if (member.sleeping && nextFor(member) != null) {
                member.sleeping = false;
                return member;
            }
            othersSleep |= member.sleeping;
        }
        anySleeping = othersSleep;
        return null;
    }

    /** Picks by the highest score, so that a member's coming or going moves no keys between the others. */
    private EntryQueue queueFor(Entry entry) {
        EntryQueue chosen = commonQueue;
        long best = Long.MIN_VALUE;
        for (int i = 0; plan.byKey() && i < members.size(); i++) {
            long score = PaddedKey.mix(PaddedKey.mix(members.get(i).seed ^ entry.keyHash));
            if (score >= best) {
                best = score;
                chosen = members.get(i).queue;
            }
        }
        return chosen;
    }

    private void reassignKeys(List<Member> holders) {
        if (plan.byKey()) {
            List<Entry> waiting = new ArrayList<>();
            for (Member holder : holders) {
                for (Entry entry; (entry = holder.queue.first()) != null; holder.queue.remove(entry)) {
                    waiting.add(entry);
                }
            }
            waiting.sort(Comparator.comparingLong(entry -> entry.event.sequence()));
            waiting.forEach(entry -> queueFor(entry).add(entry));
        }
    }

    private Entry oldest() {
        Entry oldest = null;
        for (int i = 0; i < members.size(); i++) {
            Entry first = members.get(i).queue.first();
            if (first != null && (oldest == null || first.event.sequence() < oldest.event.sequence())) {
                oldest = first;
            }
        }
        return Objects.requireNonNull(oldest);
    }

    private void drop(Entry entry) {
        remove(entry);
        spent.add(entry);
        dropped++;
    }

    private void remove(Entry entry) {
        Objects.requireNonNull(entry.queue).remove(entry);
        latest.remove(entry);
        size--;
        bytes -= entry.event.size();
    }
}
