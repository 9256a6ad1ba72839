package io.turnout.codec.amqp;

import io.turnout.engine.Slice;

/** Takes decoded frames. What it is passed is valid during that call, in which it must not decode. */
public interface FrameHandler {
    void onMethod(int channel, Method method, Arguments arguments);

    /**
     * Takes the frame between a method with content and its body.
     *
     * @param bodySize unsigned
     * @param properties property flags and property list, not yet validated
     */
    void onContentHeader(int channel, long bodySize, Slice properties);

    void onContentBody(int channel, Slice fragment);

    void onHeartbeat(int channel);
}
