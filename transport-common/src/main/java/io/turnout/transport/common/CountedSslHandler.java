package io.turnout.transport.common;

import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.ssl.SslHandler;
import io.turnout.transport.common.socket.InputHolder;
import javax.net.ssl.SSLEngine;

/** Netty's TLS, with the buffer of an unfinished record counted as its connection's input. */
final class CountedSslHandler extends SslHandler implements InputHolder {
    CountedSslHandler(SSLEngine engine) {
        super(engine);
    }

    @Override
    public void channelActive(ChannelHandlerContext context) throws Exception {
        context.fireUserEventTriggered(this);
        super.channelActive(context);
    }

    @Override
    public int heldBytes() {
        return InputHolder.sizeOf(internalBuffer());
    }
}
