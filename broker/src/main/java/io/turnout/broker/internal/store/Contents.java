package io.turnout.broker.internal.store;

import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The entries of one queue. An entry is added <em>held</em>; it can be made ready and taken again any number of times,
 * and is removed while held. An empty queue has no page.
 */
public final class Contents {
    /** Stands for no place. */
    public static final long NONE = -1;

    /** Stands for a place in a part of the index that is being read from disk. See {@link Storage#whenReady}. */
    public static final long NOT_YET = -2;

    private static final Lane[] NO_LANES = {};

    final Storage storage;
    Lane[] lanes = NO_LANES;

    /** The queue's name in the journal's records, or 0 if nothing in it is durable. */
    long id;

    private @Nullable Object owner;
    private boolean countsBytes;
    private boolean prefersJournal;
    private boolean keepsBlindCopies;
    private long readyCount;
    private long readyBytes;
    private int residentBlocks;

    public Contents(Storage storage, long id) {
        this.storage = storage;
        this.id = id;
    }

    /**
     * Names the queue.
     *
     * @param countBytes whether {@link #readyBytes} is needed, which costs four bytes an entry
     * @param preferJournal whether messages stay so long that keeping the oldest in memory would gain nothing
     * @param keepBlindCopies whether a message's {@code BCC} keys may be needed again, for its dead letter
     */
    public void belongTo(Object queue, boolean countBytes, boolean preferJournal, boolean keepBlindCopies) {
        keepsBlindCopies = keepBlindCopies;
        owner = queue;
        countsBytes = countBytes;
        prefersJournal = preferJournal;
    }

    public Object owner() {
        return Objects.requireNonNull(owner);
    }

    public long id() {
        return id;
    }

    /** Ends the records about this queue's entries, because the queue itself is gone from the journal. */
    public void stopRecording() {
        id = 0;
    }

    public long readyCount() {
        return readyCount;
    }

    public long readyBytes() {
        return readyBytes;
    }

    /** Returns one more than the highest priority that an entry has had. */
    public int laneCount() {
        return lanes.length;
    }

    /** Returns the position that the next entry of a priority will take. They count from 0. */
    public long nextPosition(int priority) {
        return lane(priority).nextPosition;
    }

    /** Opens a cursor on the ready entries of one priority. */
    public Cursor openCursor(int priority, long position) {
        return new Cursor(lane(priority), position, true);
    }

    /** Adds a held entry and returns its place. */
    public long add(Arrival arrival, int priority, boolean durable, long deadline) {
        Lane lane = lane(priority);
        long position = lane.nextPosition;
        boolean recorded = durable && id != 0 && arrival.recorded;
        // The journal's event lacks a client's BCC keys, so an entry that needs them must not be read back from there.
        boolean copied = keepsBlindCopies && arrival.hasKeysApartFromEvent && arrival.recorded;
        long location = copied
                ? storage.copy(arrival)
                : storage.keep(arrival, prefersJournal ? Integer.MAX_VALUE : residentBlocks);
        Page page = lane.append(position, storage.pages);
        int slot = Page.slotOf(position);
        describe(page, slot, location, deadline, countsBytes ? arrival.message.body.length() : -1);
        if (recorded) {
            page.durable |= Page.bitOf(slot);
            arrival.storedDurably = true;
            storage.log().enqueued(page, slot, copied ? location : Location.event(arrival.message.sequence));
        }
        return page.place(slot);
    }

    /** Returns the place of the ready entry that is next to go, {@link #NONE} or {@link #NOT_YET}. */
    public long head() {
        for (int priority = lanes.length - 1; priority >= 0; priority--) {
            if (lanes[priority].readyCount > 0) {
                return lanes[priority].head.peek();
            }
        }
        return NONE;
    }

    /** As {@link #head()}, for one priority below {@link #laneCount}. */
    public long head(int priority) {
        return lanes[priority].readyCount > 0 ? lanes[priority].head.peek() : NONE;
    }

    public void makeReady(long place, boolean redelivered) {
        Page page = storage.pages.at(place);
        int slot = Page.slotOf(place);
        if (redelivered) {
            page.redelivered |= Page.bitOf(slot);
        }
        page.lane().makeReady(page, slot);
        readyCount++;
        readyBytes += page.bodyBytes(slot);
    }

    /** Makes a ready entry held. */
    public void take(long place) {
        Page page = storage.pages.at(place);
        page.ready &= ~Page.bitOf(place);
        page.isSaved = false;
        page.lane().readyCount--;
        readyCount--;
        readyBytes -= page.bodyBytes(Page.slotOf(place));
    }

    /** Removes a held entry for good, and tells whether the journal has been told of that. */
    public boolean remove(long place) {
        Page page = storage.pages.at(place);
        int slot = Page.slotOf(place);
        boolean recorded = isDurable(page, slot);
        if (recorded) {
            storage.log().removed(page, slot);
        }
        unstore(page, slot);
        page.lane().remove(page, slot, storage.pages);
        return recorded;
    }

    /** Removes every ready entry, a page at a time. Their memory is freed over the next turns. */
    public void purge() {
        for (Lane lane : lanes) {
            for (Extent extent : lane.takeExtents()) {
                purge(extent);
            }
            for (Page page = lane.first; page != null; ) {
                Page next = page.next;
                purge(lane, page);
                page = next;
            }
            lane.readyCount = 0;
        }
        readyCount = 0;
        readyBytes = 0;
        storage.freePurged();
    }

    public boolean isDurable(long place) {
        return isDurable(storage.pages.at(place), Page.slotOf(place));
    }

    public boolean isRedelivered(long place) {
        return storage.pages.at(place).isRedelivered(Page.slotOf(place));
    }

    /** Returns how often an entry has been requeued, if its queue counts that. */
    public int deliveryCount(long place) {
        return EntryState.deliveryCount(storage.pages.at(place).state(Page.slotOf(place)));
    }

    /** Counts one more requeue, and returns the count. */
    public int countDelivery(long place) {
        setState(place, EntryState.of(deliveryCount(place) + 1, 0));
        return deliveryCount(place);
    }

    /** Returns the code that {@link #setDeath} gave an entry, or 0. */
    public int death(long place) {
        return EntryState.death(storage.pages.at(place).state(Page.slotOf(place)));
    }

    /**
     * Marks a held entry as waiting to be dead-lettered, so that a restart does not make it ready again.
     *
     * @param target the queue that it waits for, which takes the place of its delivery count
     */
    public void setDeath(long place, int code, @Nullable Contents target) {
        setState(place, EntryState.of(target == null ? 0 : EntryState.shorten(target.id), code));
    }

    /** Tells whether {@link #setDeath} named this queue, which must be durable, as an entry's target. */
    public boolean isFor(long place, Contents target) {
        return target.id != 0 && deliveryCount(place) == EntryState.shorten(target.id);
    }

    /** Returns the size of an entry's body, or 0 if this queue does not count bytes. */
    public int bodyBytes(long place) {
        return countsBytes ? storage.pages.at(place).bodyBytes(Page.slotOf(place)) : 0;
    }

    /** Returns when an entry expires, in milliseconds since 1970, or {@link Arrival#FOR_EVER}. */
    public long deadline(long place) {
        return storage.pages.at(place).deadline(Page.slotOf(place));
    }

    /**
     * Returns an entry's message, valid until the next load from any queue, or {@link Message#LOST}. Returns null if it has been
     * asked of the disk: see {@link Storage#whenReady}. After a ready entry the next ready ones are read ahead, and after a held
     * one the next held ones.
     */
    public @Nullable Message load(long place) {
        Page page = storage.pages.at(place);
        int slot = Page.slotOf(place);
        Lane lane = page.lane();
        if ((page.ready & Page.bitOf(slot)) != 0 || Location.isResident(page.locations[slot])) {
            return lane.head.load(place);
        }
        Message justTaken = lane.head.findReadAhead(page, slot);
        if (justTaken != null) {
            return justTaken;
        }
        if (lane.heldWindow == null) {
            lane.heldWindow = storage.openWindow(EntryWindow.HELD);
        }
        return lane.heldWindow.load(page, slot, storage.loaded);
    }

    /** Returns the sequence of an entry's message, or -1 if that cannot be read now. */
    public long sequenceOf(long place) {
        long location = storage.inJournal(storage.pages.at(place).locations[Page.slotOf(place)]);
        if (!Location.isCopy(location)) {
            return Location.number(location);
        }
        Message copy = load(place);
        return copy == null || copy == Message.LOST ? -1 : copy.sequence;
    }

    /** Sets what is known of an entry. The body's size is negative if this queue does not count bytes. */
    void describe(Page page, int slot, long location, long deadline, int bodyBytes) {
        page.locations[slot] = location;
        page.isSaved = false;
        residentBlocks += Location.blockCount(location);
        if (deadline != Arrival.FOR_EVER) {
            storage.pages.setDeadline(page, slot, deadline);
        }
        if (bodyBytes >= 0) {
            storage.pages.setBodyBytes(page, slot, bodyBytes);
        }
    }

    void unstore(Page page, int slot) {
        page.isSaved = false;
        residentBlocks -= Location.blockCount(page.locations[slot]);
        storage.release(page.locations[slot]);
    }

    boolean isDurable(Page page, int slot) {
        return id != 0 && (page.durable & Page.bitOf(slot)) != 0;
    }

    boolean countsBytes() {
        return countsBytes;
    }

    private void setState(long place, int state) {
        Page page = storage.pages.at(place);
        int slot = Page.slotOf(place);
        if (state != page.state(slot)) {
            storage.pages.setState(page, slot, state);
            if (isDurable(page, slot)) {
                storage.log().changed(page, slot);
            }
        }
    }

    /** Reads no page. Recovery ignores the removal of an entry that it does not have. */
    private void purge(Extent extent) {
        for (long rest = id == 0 ? 0 : extent.durable; rest != 0; rest &= rest - 1) {
            storage.log().removedAll(extent.lane, extent.firstBase(rest), -1L);
        }
        extent.isPurged = true;
        storage.pages.purgedExtents.add(extent);
    }

    private void purge(Lane lane, Page page) {
        long slots = page.ready;
        page.ready = 0;
        if (id != 0 && (slots & page.durable) != 0) {
            storage.log().removedAll(lane, page.base, slots & page.durable);
        }
        if (slots == page.live) {
            lane.unlink(page);
            storage.pages.purged.add(page);
        } else {
            unstoreAll(page, slots);
        }
    }

    void unstoreAll(Page page, long slots) {
        for (long rest = slots; rest != 0; rest &= rest - 1) {
            unstore(page, Long.numberOfTrailingZeros(rest));
        }
        page.live &= ~slots;
    }

    Lane lane(int priority) {
        if (priority >= lanes.length) {
            Lane[] old = lanes;
            lanes = new Lane[priority + 1];
            Arrays.setAll(lanes, index -> index < old.length ? old[index] : new Lane(this, index));
        }
        return lanes[priority];
    }
}
