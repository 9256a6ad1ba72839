package io.turnout.bus.zmq.internal.zmtp;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.turnout.bus.BusException;
import io.turnout.bus.internal.Vip;
import io.turnout.bus.spi.Json;
import io.turnout.bus.vip.VipMessage;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A VIP message as ZeroMQ frames: peer, signature, user, id, subsystem and arguments, all in Latin-1. */
public final class Frames {
    public static final int PEER = 0;
    static final int SIGNATURE = 1;
    public static final int USER = 2;
    public static final int ID = 3;
    public static final int SUBSYSTEM = 4;
    public static final int ARGS = 5;

    public static final int MAX_MESSAGE_BYTES = 16 * 1024 * 1024;
    public static final byte[] EMPTY = {};
    public static final byte[] VIP1 = bytes("VIP1");
    public static final byte[] PUBSUB = bytes(Vip.PUBSUB);
    public static final byte[] PUBLISH = bytes(Vip.PUBLISH);
    public static final byte[] RESPONSE = bytes("request_response");

    /** Our addition to VIP: an agent asks the router to {@code hold} or {@code release} its publications. */
    public static final String FLOW = "flow";

    private Frames() {}

    public static byte[] bytes(String text) {
        return text.getBytes(ISO_8859_1);
    }

    public static String text(byte[] frame) {
        return frame.length == 0 ? "" : new String(frame, ISO_8859_1);
    }

    /** Returns a message's frames as an agent sends them. */
    public static byte[][] encode(VipMessage message) {
        byte[][] frames = new byte[ARGS + message.args().size()][];
        frames[PEER] = checked(message.peer());
        frames[SIGNATURE] = VIP1;
        frames[USER] = EMPTY;
        frames[ID] = checked(message.id());
        frames[SUBSYSTEM] = checked(message.subsystem());
        for (int i = ARGS; i < frames.length; i++) {
            JsonNode arg = message.args().get(i - ARGS);
            frames[i] = arg.isNull() ? EMPTY : arg.isTextual() ? checked(arg.textValue()) : Json.bytes(arg);
        }
        long size = size(frames);
        if (size > MAX_MESSAGE_BYTES) {
            throw new BusException("a message of " + size + " bytes is over the limit of " + MAX_MESSAGE_BYTES);
        }
        return frames;
    }

    /** Reads frames, with {@code peer} for the frame that names it. */
    public static VipMessage decode(byte[][] frames, String peer) {
        List<JsonNode> args = new ArrayList<>(frames.length - ARGS);
        for (int i = ARGS; i < frames.length; i++) {
            args.add(TextNode.valueOf(text(frames[i])));
        }
        return new VipMessage(peer, text(frames[ID]), text(frames[SUBSYSTEM]), args);
    }

    public static boolean isVip(byte[][] frames) {
        return frames.length >= ARGS && Arrays.equals(frames[SIGNATURE], VIP1);
    }

    /**
     * Tells whether VOLTTRON's agents could read a name as a JSON string, list or object. They would take {@code "pubsub"},
     * with its quotes, for that subsystem, and a list for a subsystem stops them.
     */
    public static boolean mayBeJson(byte[] name) {
        for (byte next : name) {
            if (next == '"' || next == '[' || next == '{') {
                return true;
            }
        }
        return false;
    }

    public static long size(byte[][] frames) {
        long bytes = 0;
        for (byte[] frame : frames) {
            bytes += size(frame);
        }
        return bytes;
    }

    /** Counts what an array costs beyond its bytes, so that empty frames are bounded too. */
    static int size(byte[] frame) {
        return frame.length + 24;
    }

    private static byte[] checked(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) > 0xFF) {
                throw new BusException("on ZeroMQ, VOLTTRON takes only Latin-1 outside JSON, unlike '" + text + "'");
            }
        }
        return bytes(text);
    }
}
