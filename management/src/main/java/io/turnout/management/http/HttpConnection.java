package io.turnout.management.http;

import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.socket.SocketChannel;
import io.netty.handler.codec.TooLongFrameException;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.DefaultHttpContent;
import io.netty.handler.codec.http.DefaultLastHttpContent;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.util.ReferenceCountUtil;
import io.netty.util.concurrent.Future;
import io.turnout.management.json.JsonChunks;
import java.util.ArrayDeque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One socket's requests, one at a time. A request's head is checked and its user logged in before its body is read, so
 * an unauthenticated client can make the server hold only a head.
 */
@SuppressWarnings("FutureReturnValueIgnored") // every failure ends in an answer or a closed socket
final class HttpConnection extends ChannelInboundHandlerAdapter {
    private static final long LOGIN_SECONDS = 10;
    private static final long IDLE_SECONDS = 60;
    /** Closing with input unread would reset the connection, and the client would never see why it was refused. */
    private static final long LINGER_SECONDS = 2;

    /** Reading stops while parts wait, but one read can hold thousands of tiny requests or chunks. */
    private static final int MOST_UNREAD_PARTS = 256;

    private static final int CHUNK_BYTES = 64 << 10;

    private final RequestDispatcher dispatcher;
    private final SocketChannel channel;
    private final HttpMemory.Share memory;
    private final ArrayDeque<HttpObject> unread = new ArrayDeque<>();
    private @Nullable Future<?> deadline;
    private @Nullable Upload upload;
    private long timeoutSeconds = LOGIN_SECONDS;
    private boolean waiting;
    private boolean discarding;

    HttpConnection(RequestDispatcher dispatcher, SocketChannel channel) {
        this.dispatcher = dispatcher;
        this.channel = channel;
        memory = dispatcher.memory.open(channel);
        closeAfter(timeoutSeconds);
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        if (message instanceof HttpObject part && unread.size() < MOST_UNREAD_PARTS) {
            unread.add(part);
            advance();
        } else {
            ReferenceCountUtil.release(message);
            channel.close();
            discardInput();
        }
    }

    @Override
    public void channelWritabilityChanged(ChannelHandlerContext context) {
        if (discarding) { // as it is under an event stream, whose reader has fallen behind or caught up
            memory.onProgress(!channel.isWritable());
        }
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        cancelDeadline();
        discardInput();
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        channel.close();
    }

    private void advance() {
        while ((discarding || !waiting) && !unread.isEmpty()) {
            HttpObject part = unread.remove();
            try {
                if (!discarding) {
                    take(part);
                }
            } catch (RuntimeException e) {
                refuse(e, upload == null ? null : upload.request);
            } finally {
                ReferenceCountUtil.release(part);
            }
        }
        channel.config().setAutoRead(unread.isEmpty());
    }

    private void take(HttpObject part) {
        if (part.decoderResult().isFailure()) {
            throw part.decoderResult().cause() instanceof TooLongFrameException
                    ? new HttpError(431, "the request line or the headers are too long or too many")
                    : new HttpError(400, "this is not a well-formed HTTP request");
        } else if (part instanceof HttpRequest head) {
            admit(dispatcher.open(head, channel, memory));
        } else if (upload != null && part instanceof HttpContent content) {
            upload.add(content.content());
            if (part instanceof LastHttpContent) {
                dispatch(upload);
            }
        }
    }

    private void admit(Request request) {
        Routes.Route route = dispatcher.routes().match(request);
        pause();
        dispatcher
                .logIn(request, route.role())
                .thenRunAsync(() -> expectBody(request, route), channel.eventLoop())
                .whenCompleteAsync(
                        (unused, failure) -> {
                            if (failure != null) {
                                refuse(failure, request);
                            }
                            resume();
                        },
                        channel.eventLoop());
    }

    private void expectBody(Request request, Routes.Route route) {
        if (request.loggedIn != null) {
            dispatcher.limits.onLoggedIn(channel);
            timeoutSeconds = IDLE_SECONDS;
        }
        upload = new Upload(request, route);
        closeAfter(timeoutSeconds);
        if (HttpUtil.is100ContinueExpected(request.head)) {
            channel.writeAndFlush(new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.CONTINUE));
        }
    }

    private void dispatch(Upload whole) {
        memory.onProgress(false);
        CompletableFuture<Response> answer = CompletableFuture.supplyAsync(
                        () -> dispatcher.answer(whole), dispatcher.workers)
                .exceptionally(failure -> RequestDispatcher.refusal(failure, whole.request));
        upload = null;
        pause();
        answer.thenAcceptAsync(response -> send(response, whole.request), channel.eventLoop())
                .exceptionally(this::abandon);
    }

    private void send(Response response, Request request) {
        memory.onProgress(response.stream == null);
        if (response.rest != null) {
            sendInChunks(response, response.rest, request);
            return;
        }
        boolean keepAlive = HttpUtil.isKeepAlive(request.head);
        ChannelFuture written = channel.writeAndFlush(response.encode(keepAlive));
        Consumer<EventStream> stream = response.stream;
        if (stream != null) {
            discardInput();
            CompletableFuture.runAsync(() -> stream.accept(new EventStream(channel)), dispatcher.workers)
                    .exceptionally(this::abandon);
        } else {
            finish(written, keepAlive);
        }
    }

    /** HTTP/1.0 has no chunked encoding, so there the answer ends with the connection. */
    private void sendInChunks(Response response, JsonChunks rest, Request request) {
        boolean chunked = request.head.protocolVersion().equals(HttpVersion.HTTP_1_1);
        boolean keepAlive = chunked && HttpUtil.isKeepAlive(request.head);
        HttpResponse head = response.encode(keepAlive);
        HttpUtil.setTransferEncodingChunked(head, chunked);
        channel.write(head);
        sendChunk(response.body, rest, keepAlive);
    }

    /** A worker makes the next chunk only once this one is written, so a slow reader holds no thread. */
    private void sendChunk(byte[] chunk, JsonChunks rest, boolean keepAlive) {
        memory.onProgress(true);
        if (!rest.hasMore()) {
            finish(channel.writeAndFlush(new DefaultLastHttpContent(Unpooled.wrappedBuffer(chunk))), keepAlive);
            return;
        }
        closeAfter(timeoutSeconds);
        channel.writeAndFlush(new DefaultHttpContent(Unpooled.wrappedBuffer(chunk)))
                .addListener(written -> {
                    if (!written.isSuccess()) {
                        channel.close();
                        return;
                    }
                    cancelDeadline();
                    memory.onProgress(false);
                    CompletableFuture.completedFuture(CHUNK_BYTES)
                            .thenApplyAsync(rest::next, dispatcher.workers)
                            .thenAcceptAsync(next -> sendChunk(next, rest, keepAlive), channel.eventLoop())
                            .exceptionally(this::abandon);
                });
    }

    private void finish(ChannelFuture written, boolean keepAlive) {
        closeAfter(timeoutSeconds);
        written.addListener(result -> {
            memory.release();
            if (keepAlive && result.isSuccess()) {
                closeAfter(timeoutSeconds);
                resume();
            } else {
                channel.close();
            }
        });
    }

    /** Answers before the body has been read, which ends the connection. */
    private void refuse(Throwable failure, @Nullable Request request) {
        channel.writeAndFlush(RequestDispatcher.refusal(failure, request).encode(false))
                .addListener(sent -> channel.shutdownOutput());
        closeAfter(LINGER_SECONDS);
        discardInput();
    }

    private @Nullable Void abandon(Throwable failure) {
        HttpError.of(failure); // logs it if it is a bug
        channel.close();
        return null;
    }

    private void discardInput() {
        discarding = true;
        if (upload != null) {
            memory.release();
            upload = null;
        }
        advance();
    }

    private void pause() {
        waiting = true;
        cancelDeadline();
    }

    private void resume() {
        waiting = false;
        advance();
    }

    private void closeAfter(long seconds) {
        cancelDeadline();
        if (channel.isOpen()) {
            deadline = channel.eventLoop().schedule(() -> channel.close(), seconds, TimeUnit.SECONDS);
        }
    }

    private void cancelDeadline() {
        if (deadline != null) {
            deadline.cancel(false);
        }
    }
}
