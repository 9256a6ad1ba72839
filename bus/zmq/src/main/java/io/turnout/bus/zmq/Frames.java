package io.turnout.bus.zmq;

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
final class Frames {
    static final int PEER = 0;
    static final int SIGNATURE = 1;
    static final int USER = 2;
    static final int ID = 3;
    static final int SUBSYSTEM = 4;
    static final int ARGS = 5;

    static final int MAX_FRAME_BYTES = 16 * 1024 * 1024;
    static final byte[] EMPTY = {};
    static final byte[] VIP1 = bytes("VIP1");
    static final byte[] PUBSUB = bytes(Vip.PUBSUB);
    static final byte[] PUBLISH = bytes(Vip.PUBLISH);
    static final byte[] RESPONSE = bytes("request_response");

    /** Our addition to VIP: an agent asks the router to {@code hold} or {@code release} its publications. */
    static final String FLOW = "flow";

    private Frames() {}

    static byte[] bytes(String text) {
        return text.getBytes(ISO_8859_1);
    }

    static String text(byte[] frame) {
        return frame.length == 0 ? "" : new String(frame, ISO_8859_1);
    }

    /** Returns a message's frames as an agent sends them. */
    static byte[][] encode(VipMessage message) {
        byte[][] frames = new byte[ARGS + message.args().size()][];
        frames[PEER] = checked(message.peer());
        frames[SIGNATURE] = VIP1;
        frames[USER] = EMPTY;
        frames[ID] = checked(message.id());
        frames[SUBSYSTEM] = checked(message.subsystem());
        for (int i = ARGS; i < frames.length; i++) {
            JsonNode arg = message.args().get(i - ARGS);
            frames[i] = arg.isNull() ? EMPTY : arg.isTextual() ? checked(arg.textValue()) : Json.bytes(arg);
            if (frames[i].length > MAX_FRAME_BYTES) {
                throw new BusException(
                        "a frame of " + frames[i].length + " bytes is over the limit of " + MAX_FRAME_BYTES);
            }
        }
        return frames;
    }

    /** Reads the frames from {@code start} on, with {@code peer} for the frame that names it. */
    static VipMessage decode(byte[][] frames, int start, String peer) {
        List<JsonNode> args = new ArrayList<>(frames.length - start - ARGS);
        for (int i = start + ARGS; i < frames.length; i++) {
            args.add(TextNode.valueOf(text(frames[i])));
        }
        return new VipMessage(peer, text(frames[start + ID]), text(frames[start + SUBSYSTEM]), args);
    }

    static boolean isVip(byte[][] frames, int start) {
        return frames.length >= start + ARGS && Arrays.equals(frames[start + SIGNATURE], VIP1);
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
